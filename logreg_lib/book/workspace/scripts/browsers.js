// Random tags for the browsers from which this work was handed in. They travel with it, through
// exports and imports, so that `collect` can tell a student's second file from a namesake's first.
import { collection, keyOf } from "./storage.js";

export const isValid = (tags) => Array.isArray(tags) && tags.every((tag) => typeof tag === "string");

const stored = collection({
  prefix: keyOf(2, "browsers:"),
  blank: () => [],
  isValid,
  merged: (mine, theirs) => [...new Set([...mine, ...theirs])],
});

export const all = () => stored.read("tags");
export const add = (tags) => stored.merge([["tags", tags]]);

// Not randomUUID, which a site served over plain HTTP lacks.
export function tagThisOne() {
  if (!all().length) add([crypto.getRandomValues(new BigUint64Array(1))[0].toString(36)]);
}
