// Hands a file to the person.

import { client } from "../api.js";

/** @type {(name: string, type: string, content: BlobPart) => void} */
export function download(name, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

/** @param {{playerToken?: string, tournamentId?: string}} whose */
export async function downloadRecords(whose) {
  const records = [];
  for await (const { record } of client.exportGames(whose)) records.push(record);
  download("tictactoe-games.txt", "text/plain", records.join("\n"));
}
