#pragma once

#include "models/ticket/ticket.h"
#include "models/views/scene.h"

#include <QDialog>

class QButtonGroup;
class QCheckBox;
class QPlainTextEdit;
class QPushButton;

namespace joinwatch {

class LineLabel;
class RequestPanel;

/// Drafts the ticket for a scene. Once the text has been edited, only the user replaces it.
class TicketDialog : public QDialog
{
    Q_OBJECT

public:
    explicit TicketDialog(QWidget *parent = nullptr);

    void setScene(const Scene &scene);
    const Scene &scene() const { return *m_scene; }
    QString text() const;
    Markup markup() const;
    bool isEdited() const { return text() != m_shownText; }
    /// Edits keep the text from following the figures, the choices and the masking.
    bool isBehindDraft() const { return m_draft != m_shownDraft; }
    /// Goes on with the text of another window's ticket, as edits to an earlier draft.
    void adoptEdits(const TicketDialog &other);

signals:
    void refreshRequested();
    void saveAllRequested();
    void maskingChosen(bool masked);

private:
    QLayout *newTextColumn();
    QLayout *newButtonRow();
    void redraft();
    void showDraft();
    void showEditState();
    void copyText();

    std::optional<Scene> m_scene;
    QString m_draft;      ///< For the current figures and choices.
    QString m_shownDraft; ///< The one that the editor was last given.
    QString m_shownText;  ///< As the editor holds it before any edit: it changes some spaces and line ends.
    RequestPanel *m_request;
    QButtonGroup *m_language;
    QButtonGroup *m_markup;
    QCheckBox *m_masked;
    QPlainTextEdit *m_editor;
    LineLabel *m_editState;
    QPushButton *m_replace;
    LineLabel *m_range;
    QPushButton *m_copy;
};

} // namespace joinwatch
