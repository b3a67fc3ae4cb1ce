// Usage: node - STORE QUERY…, in a folder that has @duckdb/node-api.
// Opens the store read-only, and prints a JSON array with the one value of each query, or its error.
const { DuckDBInstance } = require("@duckdb/node-api");

async function main([store, ...queries]) {
  const settings = { access_mode: "READ_ONLY", autoinstall_known_extensions: "false" };
  const database = await DuckDBInstance.create(store, settings);
  const connection = await database.connect();
  const answers = [];
  for (const query of queries) {
    try {
      const result = await connection.runAndReadAll(query);
      answers.push(result.getRows()[0][0]);
    } catch (error) {
      answers.push(error.message);
    }
  }
  console.log(JSON.stringify(answers));
}

main(process.argv.slice(2));
