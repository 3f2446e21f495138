#include "app/doctor/search_joins.h"

#include "app/login/resolve_login.h"
#include "app/mysql/session.h"
#include "app/search/compare/comparer.h"
#include "app/search/search_backend.h"
#include "models/causes/search_cause.h"
#include "models/core/format.h"
#include "models/core/joining.h"
#include "models/core/text.h"

#include <QUrl>

namespace joinwatch::doctor {
namespace {

using compare::Comparer;

QString freshnessTopic()
{
    return Text::tr("Freshness");
}

QString addIndexStatement(const PlannedRole &role, const QStringList &columns)
{
    const auto lacking =
        std::ranges::find_if(role.tables, [&](const TableSchema &table) { return !table.indexOn(columns); });
    return lacking == role.tables.end() || columns.isEmpty()
               ? QString()
               : QStringLiteral("ALTER TABLE %1 ADD INDEX (%2);")
                     .arg(QString::fromUtf8(lacking->quoted()), quoteNames(columns));
}

Finding whyNotMeasured(const JoinPlan &plan, int role, const JoinCoverage &join)
{
    const Cause &cause = join.notMeasured;
    const std::vector<Role> &roles = plan.pipeline.roles;
    Finding finding{
        Level::Warning, freshnessTopic(),
        joinSentences({Text::tr("Changes to %1 are not measured.").arg(roles[role].label()), describe(cause)})};
    const auto named = std::ranges::find(roles, cause.arguments.value(0), &Role::label);
    const PlannedRole &planned = plan.roles[named == roles.end() ? role : named - roles.begin()];
    if (cause.is(SearchCause::JoinNotIndexed)) {
        finding.advice = Text::tr("As an administrator, run:");
        finding.fix = addIndexStatement(plan.roles[named->parent], named->foreignKey);
    } else if (cause.is(SearchCause::KeyNotIndexed)) {
        finding.advice = Text::tr("In the pipeline, set `key` to indexed columns that identify a row, or index them.");
        finding.fix = addIndexStatement(planned, planned.key);
    } else if (cause.is(SearchCause::DocumentsNameNoRow) || cause.is(SearchCause::ManyRowsPerKey)) {
        finding.advice = Text::tr("Check that the index is this pipeline's, and that `key` names the columns that "
                                  "identify one row, as the documents' ids do.");
    } else if (cause.is(SearchCause::NoFieldFits)) {
        finding.advice = Text::tr("Have the sync copy one of its columns unchanged. If it does, and the documents are "
                                  "all out of date, name the field under this table, such as:");
        finding.fix =
            QStringLiteral("fields = { %1 }").arg(tomlSetting(join.notCompared.value(0, "column"), "its_field"));
    }
    return finding;
}

Finding fieldsOf(const Comparer &comparer, int role, const JoinCoverage &join)
{
    QStringList pairs;
    for (const auto &[column, field] : join.fields.asKeyValueRange()) {
        pairs.append(column == field ? column : QStringLiteral("%1 → %2").arg(column, field));
    }
    const QString table = comparer.tables().plan().pipeline.roles[role].label();
    const QString compared = pairs.isEmpty() ? Text::tr("Inserts and deletes of %1 are looked for by key.").arg(table)
                                             : Text::tr("%1 is compared by %2.").arg(table, pairs.join(u", "));
    const QString rest =
        join.notCompared.isEmpty() ? QString() : Text::tr("Not compared: %1.").arg(join.notCompared.join(u", "));
    return {Level::Ok, freshnessTopic(), onOneLine(joinSentences({compared, rest}))};
}

Findings differencesIn(const Comparer &comparer)
{
    Findings findings;
    if (const Comparer::Sample &sample = comparer.sample(); sample.missing > 0) {
        findings.push_back(
            {Level::Warning, freshnessTopic(),
             Text::tr("%1 of %2 rows chosen at random have no document.")
                 .arg(formatExact(sample.missing), formatExact(sample.rows)),
             Text::tr("If the sync leaves such rows out, say which it takes in `filter` under [primary]. "
                      "Otherwise search is behind, or has lost them.")});
    }
    const auto nameOf = [&comparer](compare::ColumnId column) -> QString {
        return comparer.tables().plan().pipeline.roles[column.role].label() + u'.'
               + comparer.tables().layout()[column.role].columns[column.position].name;
    };
    QStringList filtering;
    for (const compare::LeftOut &rule : comparer.fields().leftOut) {
        filtering.append(nameOf(rule.column));
    }
    filtering.removeDuplicates();
    if (!filtering.isEmpty()) {
        findings.push_back(
            {Level::Note, freshnessTopic(),
             Text::tr("The sync seems to filter rows by %1, so such rows raise no alarm.").arg(filtering.join(u", ")),
             Text::tr("They are still counted as changes until the pipeline has the same `filter`.")});
    }
    for (const auto &[column, fit] : comparer.fields().fits) {
        if (fit.differing == 0 || fit.trust == compare::FieldFit::Trust::Named) {
            continue;
        }
        const QString text =
            Text::tr("The field %1 differs from %2 in %3 of %4 documents.")
                .arg(onOneLine(fit.field), nameOf(column), formatExact(fit.differing), formatExact(fit.compared));
        findings.push_back(
            {Level::Note, freshnessTopic(), text,
             fit.trust == compare::FieldFit::Trust::Exact
                 ? Text::tr("They are out of date.")
                 : Text::tr("They are out of date, or the sync computes the field for some rows. It raises "
                            "an alarm only where the binlog shows a value to be old.")});
    }
    return findings;
}

} // namespace

Findings checkJoinsInSearch(const Pipeline &pipeline, Secrets &secrets, SearchBackend &backend,
                            const std::stop_token &stop)
{
    try {
        Session session([&] { return resolveLogin(pipeline.mysql, secrets); }, stop);
        const compare::ChangeLog noChanges;
        Comparer comparer(session, pipeline, backend.documents(), noChanges);
        comparer.learn(backend.documentsToLearnFrom());

        Findings findings;
        const std::vector<JoinCoverage> joins = comparer.coverage();
        for (int role = 0; role < std::ssize(joins); ++role) {
            findings.push_back(joins[role].notMeasured.isEmpty()
                                   ? fieldsOf(comparer, role, joins[role])
                                   : whyNotMeasured(comparer.tables().plan(), role, joins[role]));
        }
        append(findings, comparer.obstacle().isEmpty() ? differencesIn(comparer) : Findings());
        return findings;
    } catch (const SearchError &error) {
        return {explainSearchError(Level::Warning, error, *pipeline.search)};
    } catch (const Error &error) {
        return {{Level::Warning, freshnessTopic(), error.message()}};
    }
}

Finding explainRefreshOff(const Cause &cause)
{
    const QString index = QString::fromLatin1(QUrl::toPercentEncoding(cause.arguments.value(0)));
    return {Level::Warning, freshnessTopic(), describe(cause),
            Text::tr("Unless a bulk load is under way, send this as an administrator:"),
            QStringLiteral("PUT /%1/_settings\n{\"index.refresh_interval\":null}").arg(index)};
}

} // namespace joinwatch::doctor
