#include "ui/setup/name_completer.h"

#include <QAbstractItemView>
#include <QLineEdit>
#include <QRegularExpression>
#include <QStringListModel>

namespace joinwatch {

NameCompleter::NameCompleter(QLineEdit *field, std::function<QStringList()> names)
    : QCompleter(QStringList(), field)
    , m_field(field)
    , m_names(std::move(names))
{
    // QLineEdit::setCompleter() would replace the whole text, and not as an edit.
    setWidget(field);
    setCaseSensitivity(Qt::CaseInsensitive);
    setFilterMode(Qt::MatchContains);
    connect(field, &QLineEdit::textEdited, this, &NameCompleter::offer);
    connect(this, qOverload<const QString &>(&QCompleter::activated), this, [this](const QString &name) {
        m_field->cursorBackward(true, static_cast<int>(typedName().size()));
        m_field->insert(name);
    });
}

QString NameCompleter::typedName() const
{
    static const QRegularExpression name(QStringLiteral(R"((?:\A|[,，\s])\K[^,，\s]*\z)"));
    return name.match(m_field->text().first(m_field->cursorPosition())).captured();
}

void NameCompleter::offer()
{
    const QString typed = typedName();
    const QStringList names = m_names();
    qobject_cast<QStringListModel *>(model())->setStringList(names);
    setCompletionPrefix(typed);
    if (typed.isEmpty() || names.contains(typed) || !m_field->hasFocus()) {
        popup()->hide();
    } else {
        complete();
    }
}

} // namespace joinwatch
