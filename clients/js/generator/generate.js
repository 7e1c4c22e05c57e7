// Writes messages.d.ts and rpcs.js from a server's /openapi.json, which it makes from the protos:
//   curl -s http://127.0.0.1:8080/openapi.json | node clients/js/generator/generate.js

import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const NOTICE = "// Made from the protos by generator/generate.js. Do not edit it.\n\n";
const UNLESS_DESCRIBED = "Always set, except by DescribePosition.";

/**
 * @typedef {object} Schema
 * @property {string} [$ref]
 * @property {string} [type]
 * @property {string} [format]
 * @property {string} [pattern]
 * @property {string} [description]
 * @property {string[]} [enum]
 * @property {Schema} [items]
 * @property {Schema} [additionalProperties]
 * @property {Record<string, Schema>} [properties]
 * @property {string[]} [required]
 */
/**
 * @typedef {object} Operation
 * @property {string} operationId
 * @property {string} summary
 * @property {{name: string, in: string, description: string, schema: Schema}[]} parameters
 * @property {Record<string, {content: Record<string, unknown>}>} responses
 */
/** @typedef {{paths: Record<string, Record<string, Operation>>, components: {schemas: Record<string, Schema>}}} Document */

/**
 * The response of an RPC that gives a file over HTTP, which the document therefore does not describe.
 * @type {Schema}
 */
const FILE = {
  properties: {
    contentType: { type: "string" },
    data: { type: "string", description: "In base64." },
  },
  required: ["contentType", "data"],
};

/**
 * The fields of a GET that go by another name over HTTP.
 * @type {Record<string, string | undefined>}
 */
const FIELD_NAMES = { id: "gameId", "Tictactoe-Seat-Token": "seatToken" };

/** @type {(text: string | undefined, indent?: string) => string} */
const comment = (text, indent = "") => (text ? `${indent}/** ${text} */\n` : "");

/** @type {(schema: Schema) => string} */
function typeOf(schema) {
  if (schema.$ref) return schema.$ref.replace("#/components/schemas/", "");
  if (schema.items) return `${typeOf(schema.items)}[]`;
  if (schema.additionalProperties) return `Record<string, ${typeOf(schema.additionalProperties)}>`;
  return schema.type === "integer" ? "number" : String(schema.type);
}

/** @type {(name: string, schema: Schema, schemas: Record<string, Schema>) => string} */
function declare(name, schema, schemas) {
  const start = `${comment(schema.description)}export`;
  if (schema.enum) {
    return `${start} type ${name} =${schema.enum.map((each) => `\n  | "${each}"`).join("")};\n`;
  }
  // The document requires nothing of a message that can be in a request. `Input` does that here.
  const isInput = schema.required?.length === 0;
  const fields = Object.entries(schema.properties ?? {}).map(([field, value]) => {
    const isMessage = schemas[typeOf(value)]?.properties || value.pattern?.endsWith("s$");
    const promised = value.description?.endsWith(UNLESS_DESCRIBED);
    const always = isInput ? !isMessage : promised || schema.required?.includes(field);
    const type =
      name === "DescribePositionResponse" && field === "game" ? "Position" : typeOf(value);
    const key = /^\w+$/.test(field) ? field : `"${field}"`;
    return `${comment(value.description, "  ")}  ${key}${always ? "" : "?"}: ${type};\n`;
  });
  if (fields.length === 0) return `${start} type ${name} = Record<string, never>;\n`;
  return `${start} interface ${name} {\n${fields.join("")}}\n`;
}

/** @type {(operation: Operation) => Schema} */
function requestOfGet({ parameters }) {
  const fields = parameters
    .filter((parameter) => parameter.in !== "header" || FIELD_NAMES[parameter.name])
    .map(({ name, description, schema }) => [
      FIELD_NAMES[name] ?? name,
      { ...schema, description },
    ]);
  return { properties: Object.fromEntries(fields), required: [] };
}

/** @type {(document: Document) => Record<string, string>} */
export function generate({ paths, components }) {
  const schemas = { ...components.schemas };
  const rpcs = [];
  const methods = [];
  for (const [path, operations] of Object.entries(paths)) {
    for (const [method, operation] of Object.entries(operations)) {
      const name = operation.operationId;
      const content = operation.responses[200].content;
      const streams = "text/event-stream" in content;
      const traits = [
        streams && ", streams: true",
        operation.parameters.some((each) => each.name === "Prefer") && ", watches: true",
        "*/*" in content && ", givesFile: true",
      ];
      const route = `name: "${name}", method: "${method.toUpperCase()}", path: "${path}"`;
      rpcs.push(`  { ${route}${traits.filter(Boolean).join("")} },\n`);
      schemas[`${name}Request`] ??= requestOfGet(operation);
      schemas[`${name}Response`] ??= FILE;
      const call = name[0].toLowerCase() + name.slice(1);
      const type = `${streams ? "Stream" : "Call"}<${name}Request, ${name}Response>`;
      methods.push(`${comment(operation.summary, "  ")}  ${call}: ${type};\n`);
    }
  }
  const undescribed = Object.entries(schemas.Game.properties ?? {})
    .filter(([, value]) => value.description?.endsWith(UNLESS_DESCRIBED))
    .map(([field]) => `"${field}"`);
  const types = [
    `${NOTICE}import type { Call, Stream } from "./calls.js";\n`,
    `export interface Calls {\n${methods.join("")}}\n`,
    `${comment("What DescribePosition gives of a game.")}export type Position = Omit<Game, ${undescribed.join(" | ")}>;\n`,
    ...Object.entries(schemas).map(([name, schema]) => declare(name, schema, schemas)),
  ];
  return {
    "messages.d.ts": types.join("\n"),
    "rpcs.js": `${NOTICE}/** @type {import("./client.js").Rpc[]} */\nexport const RPCS = [\n${rpcs.join("")}];\n`,
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [name, text] of Object.entries(generate(JSON.parse(readFileSync(0, "utf8"))))) {
    writeFileSync(new URL(`../${name}`, import.meta.url), text);
  }
}
