// All the saved work as one file, and how much of it is in no file yet.
import * as answers from "./answers.js";
import * as attempts from "./attempts.js";
import * as browsers from "./browsers.js";
import { button, element, liveRegion } from "./site.js";
import { collection, isId, isRefused, keyOf, onChange } from "./storage.js";

const FORMAT = "logreg-course-answers";
const VERSION = 2;
const PARTS = { answers: answers.records, questions: attempts.records };
// From each earlier version of the file to the next.
const MIGRATIONS = new Map([[1, (file) => ({ ...file, version: 2, questions: {} })]]);

// For each part, the digests of the records that have been in a file, by id.
const filed = collection({
  prefix: keyOf(2, "filed:"),
  blank: () => ({}),
  isValid: (digests) => digests?.constructor === Object,
  merged: (mine, theirs) => ({ ...mine, ...theirs }),
});

// FNV-1a
function digest(part, record) {
  const text = PARTS[part].canonical(record);
  return text && [...text].reduce((hash, letter) => Math.imul(hash ^ letter.codePointAt(0), 16777619), 2166136261);
}

// Note the records of a file that are just as they stand here.
function markFiled(file) {
  const digests = (part) =>
    Object.entries(file[part])
      .map(([id, record]) => [id, digest(part, record)])
      .filter(([id, theirs]) => theirs === digest(part, PARTS[part].read(id)));
  filed.merge(Object.keys(PARTS).map((part) => [part, Object.fromEntries(digests(part))]));
}

// How many records have changed since they were last in a file.
export function countUnfiled() {
  return Object.entries(PARTS).flatMap(([part, records]) => {
    const digests = filed.read(part);
    return [...records.all()].filter(([id, record]) => ![null, digests[id]].includes(digest(part, record)));
  }).length;
}

// `about` holds fields for whoever receives the file. An import passes over them.
export function download(filename, about) {
  const file = { format: FORMAT, version: VERSION, ...about };
  if (browsers.all().length) file.browsers = browsers.all();
  for (const [part, records] of Object.entries(PARTS)) file[part] = Object.fromEntries(records.all());
  const href = URL.createObjectURL(new Blob([JSON.stringify(file, null, 2)], { type: "application/json" }));
  element("a", { href, download: filename }).click();
  markFiled(file);
}

export const exportAnswers = () => download("logreg-answers.json");

// The whole file is checked before any of it is used.
function parse(bytes) {
  let text, file;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error("The file is not text in UTF-8, as an export is. If an editor has saved it, save it again as UTF-8.");
  }
  try {
    file = JSON.parse(text);
  } catch {
    throw new Error("The file is not JSON, or is cut short.");
  }
  if (file?.format !== FORMAT) throw new Error("The file was not exported by this course.");
  while (MIGRATIONS.has(file.version)) file = MIGRATIONS.get(file.version)(file);
  if (file.version !== VERSION) {
    throw new Error(`The file has format version ${JSON.stringify(file.version)}, and this site reads versions 1 to ${VERSION}.`);
  }
  for (const [part, { isValid }] of Object.entries(PARTS)) {
    if (file[part]?.constructor !== Object) throw new Error(`The file holds no ${part}.`);
    const damaged = Object.entries(file[part]).find(([id, record]) => !isId(id) || !isValid(record));
    if (damaged) throw new Error(`"${damaged[0].slice(0, 40)}", among the file's ${part}, is damaged.`);
  }
  if (!browsers.isValid(file.browsers ?? [])) throw new Error("The file's list of browsers is damaged.");
  return file;
}

// Resolves to the number of records read, and the ids whose code here differs from the file's.
export async function importAnswers(chosen) {
  const file = parse(await chosen.arrayBuffer());
  for (const [part, records] of Object.entries(PARTS)) records.merge(Object.entries(file[part]));
  browsers.add(file.browsers ?? []);
  markFiled(file);
  const differing = Object.entries(file.answers).filter(([id, { code }]) => ![null, answers.read(id).code].includes(code));
  return { count: Object.keys(PARTS).flatMap((part) => Object.keys(file[part])).length, differing: differing.map(([id]) => id) };
}

// An element that is empty unless the browser refuses to store answers.
export function storageNotice() {
  const notice = liveRegion("workspace-notice", "alert");
  const update = () => {
    if (!isRefused()) notice.replaceChildren();
    else if (!notice.hasChildNodes()) {
      notice.append(
        "Your answers are not being saved: this browser's storage is blocked or full. Export them before you leave this page. ",
        button("Export now", exportAnswers),
      );
    }
  };
  onChange(update);
  update();
  return notice;
}
