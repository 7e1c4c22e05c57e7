// The program behind ../check-replies.

import { readFileSync } from "node:fs";
import { replyChecker } from "./openapi.js";
import { withServer } from "./server.js";

const MOST_SHOWN = 20;

async function checkFile(file) {
  const lines = readFileSync(file, "utf8").split("\n");
  const count = lines.filter((line) => line.trim()).length;
  if (count === 0) throw new Error(`${file} holds no replies.`);
  const check = replyChecker(await withServer((server) => server.call("openapi.json")));
  const problems = lines.flatMap((line, index) => {
    let problem;
    try {
      problem = line.trim() && check(JSON.parse(line));
    } catch (error) {
      problem = error.message;
    }
    return problem ? [`${file}:${index + 1}: ${problem}`] : [];
  });
  if (problems.length > 0) {
    const summary = `${problems.length} of ${count} replies do not match /openapi.json.`;
    throw new Error([...problems.slice(0, MOST_SHOWN), summary].join("\n"));
  }
  console.log(`${count} replies match /openapi.json.`);
}

checkFile(process.argv[2]).catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
