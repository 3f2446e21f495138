#include "app/verify/field_coverage.h"

#include "models/causes/search_cause.h"
#include "models/core/format.h"
#include "models/core/text.h"

namespace joinwatch::verify {
namespace {

QString columnName(const Pipeline &pipeline, int role, const QString &column)
{
    return role == 0 ? column : pipeline.roles[role].label() + u'.' + column;
}

void describeFit(const compare::Comparer &comparer, compare::ColumnId column, const compare::FieldFit &fit,
                 Verification &result)
{
    const compare::Layout &layout = comparer.tables().layout();
    const QString name = result.tables[column.role] + u'.' + layout[column.role].columns[column.position].name;
    if (!compare::isJudgedBy(layout, column, fit, compare::Rigour::Audit)) {
        result.doubts.append(
            Text::tr("The field %1 is named like %2, but hardly any document holds that value. If it should, name it "
                     "in `fields`. If the sync computes it, list the column in `not_compared`.")
                .arg(fit.field, name));
        return;
    }
    result.compared.append(fit.field);
    if (fit.isLoose()) {
        result.comparedLoosely.append(fit.field);
    }
}

} // namespace

void describeFields(const compare::Comparer &comparer, Verification &result)
{
    const compare::FieldMap &fields = comparer.fields();
    const JoinPlan &plan = comparer.tables().plan();
    for (const auto &[column, fit] : fields.fits) {
        describeFit(comparer, column, fit, result);
    }
    const QStringList keyFields = comparer.identity().keyFields;
    std::ranges::copy_if(fields.seenFields, std::back_inserter(result.notCompared), [&](const QString &field) {
        return !result.compared.contains(field) && !keyFields.contains(field);
    });

    const std::vector<JoinCoverage> joins = comparer.coverage();
    for (int role = 0; role < std::ssize(joins); ++role) {
        const Role &table = plan.pipeline.roles[role];
        const compare::TableLayout &layout = comparer.tables().layout()[role];
        for (const QString &column : joins[role].notCompared) {
            const int position = layout.positionOf(column);
            const bool isStated = (table.columns + table.fields.keys()).contains(column, Qt::CaseInsensitive);
            const bool isNamedAlready =
                fields.fits.contains({role, position}) || result.notCompared.contains(table.fieldOf(column));
            if (!isNamedAlready && (isStated || !layout.columns[position].isLink)) {
                (isStated ? result.notCompared : result.columnsWithoutField)
                    .append(columnName(plan.pipeline, role, column));
            }
        }
        if (joins[role].notMeasured.is(SearchCause::KeyNotIndexed)
            || joins[role].notMeasured.is(SearchCause::ManyRowsPerKey)) {
            result.doubts.append(describe(joins[role].notMeasured));
        }
    }
}

void noteComputedFields(const compare::Comparer &comparer, Verification &result)
{
    const compare::Layout &layout = comparer.tables().layout();
    for (const auto &[column, fit] : comparer.fields().fits) {
        const QString &table = result.tables[column.role];
        // So many seldom come of a loss, unless the binlog has shown one.
        const bool differsOften = fit.trust != compare::FieldFit::Trust::Exact && fit.differing * 20 > fit.compared;
        const bool hasLosses =
            std::ranges::any_of(result.lostChanges, [&table](const auto &lost) { return lost.first.table == table; });
        if (differsOften && !hasLosses && result.compared.contains(fit.field)) {
            result.notes.append(
                Text::tr("The field %1 differs from %2 in about %3 of the documents. If the sync computes it, list the "
                         "column in `not_compared`.")
                    .arg(fit.field, table + u'.' + layout[column.role].columns[column.position].name,
                         formatPercent(static_cast<double>(fit.differing) / fit.compared)));
        }
    }
}

} // namespace joinwatch::verify
