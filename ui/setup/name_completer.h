#pragma once

#include <QCompleter>

#include <functional>

class QLineEdit;

namespace joinwatch {

/// Completes the name that is being typed in a field, which may hold a list or a filter.
class NameCompleter : public QCompleter
{
    Q_OBJECT

public:
    /// `names` is asked each time, so they may depend on other fields.
    NameCompleter(QLineEdit *field, std::function<QStringList()> names);

    /// Offers what fits now, if the field has the focus.
    void offer();

private:
    QString typedName() const;

    QLineEdit *m_field;
    std::function<QStringList()> m_names;
};

} // namespace joinwatch
