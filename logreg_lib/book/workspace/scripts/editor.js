// The editor. It is loaded when a student starts an exercise.
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Annotation } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

const fromOutside = Annotation.define();

export function createEditor({ parent, code, label, helpId, onEdit, onCheck }) {
  const view = new EditorView({
    parent,
    doc: code,
    extensions: [
      lineNumbers(),
      history(),
      pythonLanguage,
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      syntaxHighlighting(classHighlighter),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label, "aria-describedby": helpId, tabindex: "0" }),
      keymap.of([
        { key: "Shift-Enter", run: () => (onCheck(), true) },
        indentWithTab,
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        if (docChanged && !transactions.some((t) => t.annotation(fromOutside))) onEdit(state.doc.toString());
      }),
    ],
  });

  return {
    code: () => view.state.doc.toString(),
    focus: () => view.focus(),
    show(code) {
      const changes = { from: 0, to: view.state.doc.length, insert: code };
      view.dispatch({ changes, annotations: fromOutside.of(true) });
    },
    select(anchor, head) {
      view.dispatch({ selection: { anchor, head } });
    },
  };
}
