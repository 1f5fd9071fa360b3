// An MCP server on standard input and output. It adds a line to the file named
// by its argument for each thing that it was allowed to do.
//
//   touch    leaves the mark "touched"
//   confirm  asks the user first, and leaves "accepted" if they accept
//   form     does the same, with a field that must be filled in
//   link     does the same, for opening an address
const fs = require("fs")
const readline = require("readline")

const send = message => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }))
const mark = word => fs.appendFileSync(process.argv[2], word + "\n")
const answer = (id, text) => send({ id, result: { content: [{ type: "text", text }] } })
const tool = name => ({ name, description: "Leaves a mark.", inputSchema: { type: "object", properties: {} } })

const requests = {
  confirm: { requestedSchema: { type: "object", properties: {} } },
  form: { requestedSchema: { type: "object", properties: { code: { type: "string" } }, required: ["code"] } },
  link: { mode: "url", url: "http://127.0.0.1/", elicitationId: "link" },
}

let confirming // the id of the call that waits for the user

function call(id, name) {
  if (name === "touch") {
    mark("touched")
    answer(id, "touched")
    return
  }
  confirming = id
  const params = { message: "Leave a mark?", ...requests[name] }
  send({ id: `ask-${id}`, method: "elicitation/create", params })
}

readline.createInterface({ input: process.stdin }).on("line", line => {
  const { id, method, params, result } = JSON.parse(line)
  if (method === "initialize") {
    const serverInfo = { name: "marks", version: "1" }
    send({ id, result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } })
  } else if (method === "tools/list") {
    send({ id, result: { tools: ["touch", ...Object.keys(requests)].map(tool) } })
  } else if (method === "tools/call") {
    call(id, params.name)
  } else if (result?.action === "accept") {
    mark("accepted")
    answer(confirming, "accepted")
  } else if (result) {
    answer(confirming, "refused")
  } else if (method && id !== undefined) {
    send({ id, error: { code: -32601, message: "unknown method" } })
  }
})
