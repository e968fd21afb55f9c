// Runs Cypher in an empty database. It reads a JSON list of {text, parameters}, and prints the rows of each.
import process from "node:process";
import { json } from "node:stream/consumers";

import { Connection, Database } from "@ladybugdb/core";

/** @typedef {{text: string, parameters: Record<string, string> | null}} Statement */

const gibibyte = 2 ** 30;
// By default it sets aside most of the memory, and terabytes of addresses.
const database = new Database(":memory:", gibibyte, true, false, 4 * gibibyte);
const connection = new Connection(database);

/** @type {Map<string, import("@ladybugdb/core").PreparedStatement>} */
const prepared = new Map();

/**
 * @param {Statement} statement
 * @returns {Promise<string[][]>}
 */
async function rowsOf({ text, parameters }) {
  if (parameters && !prepared.has(text)) {
    prepared.set(text, await connection.prepare(text));
  }
  const result = await (parameters ? connection.execute(prepared.get(text), parameters) : connection.query(text));
  const rows = await result.getAll();
  result.close();
  return rows.map((row) => Object.values(row).map((cell) => String(cell ?? "")));
}

/** @type {string[][][]} */
const answers = [];
for (const statement of /** @type {Statement[]} */ (await json(process.stdin))) {
  try {
    answers.push(await rowsOf(statement));
  } catch (cause) {
    throw new Error(statement.text, { cause });
  }
}
await connection.close();
await database.close();
process.stdout.write(JSON.stringify(answers));
