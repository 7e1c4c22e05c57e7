// Validates replies against an OpenAPI document.

import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";

const DOCUMENT_ID = "openapi.json";

const escapePointer = (key) => encodeURIComponent(key.replaceAll("~", "~0").replaceAll("/", "~1"));

/** Returns a function that gives what is wrong with `{rpc, status, body}`, or "" if nothing is. */
export function replyChecker(published) {
  // The document leaves room for later fields. A server must send none that its own does not name.
  const document = structuredClone(published);
  for (const schema of Object.values(document.components.schemas)) {
    if (schema.properties) schema.additionalProperties ??= false;
  }
  const ajv = new Ajv({ allErrors: true, allowUnionTypes: true });
  addFormats(ajv);
  // The document is no schema itself, but its schemas refer to each other through it.
  ajv.addVocabulary(Object.keys(document));
  ajv.addKeyword("x-enum-descriptions");
  ajv.addSchema(document, DOCUMENT_ID);

  const operations = new Map();
  for (const [path, item] of Object.entries(document.paths)) {
    for (const [method, operation] of Object.entries(item)) {
      if (operation.operationId) operations.set(operation.operationId, ["paths", path, method]);
    }
  }
  const at = (keys) => keys.reduce((value, key) => value?.[key], document);

  return ({ rpc, status, body }) => {
    if (!operations.has(rpc)) return `the document has no operation ${JSON.stringify(rpc)}`;
    if (!Number.isInteger(status)) return `${rpc}: "status" is not an integer`;
    let keys = [...operations.get(rpc), "responses", status === 200 ? "200" : "default"];
    if (at(keys)?.$ref) keys = at(keys).$ref.split("/").slice(1);
    const streams = at(keys)?.content?.["text/event-stream"];
    keys.push("content", streams ? "text/event-stream" : "application/json", "schema");
    if (!at(keys)) return `the document has no schema for ${rpc} with status ${status}`;
    const validate = ajv.getSchema(`${DOCUMENT_ID}#/${keys.map(escapePointer).join("/")}`);
    if (validate(body)) return "";
    const causes = validate.errors.map(
      (error) => `body${error.instancePath} ${error.message} ${JSON.stringify(error.params)}`,
    );
    return `${rpc} with status ${status}: ${causes.join("; ")}`;
  };
}
