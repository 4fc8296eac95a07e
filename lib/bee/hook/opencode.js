// Written by bee-setup; `bee-setup opencode --remove` takes it out. If bee-hook fails, the output stays as it is.
import { execFile } from "node:child_process"

const [program, ...words] = __GATE__
const small = Math.min(Number(process.env.BEE_HOOK_BUDGET) || 4000, 4000)

export const Bee = async ({ directory }) => {
  const ask = (event) =>
    new Promise((resolve) => {
      const child = execFile(program, words, { cwd: directory, timeout: 60000 }, (error, text) => resolve(error ? "" : text))
      child.stdin.on("error", () => {})
      child.stdin.end(JSON.stringify(event))
    }).catch(() => "")
  const rules = new Map()
  return {
    "tool.execute.after": async ({ tool, args }, result) => {
      if (tool !== "bash" || (result.output.length <= small && !result.metadata.truncated)) return
      const { exit, outputPath: path } = result.metadata
      const event = { hook_event_name: "AfterTool", command: args.command, output: result.output, path, exit }
      result.output = (await ask(event)) || result.output
    },
    // This runs for every request, so the rules outlast a compaction.
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      if (!rules.has(sessionID)) rules.set(sessionID, ask({ hook_event_name: "SessionStart", session_id: sessionID }))
      const text = await rules.get(sessionID)
      if (text && !system.includes(text)) system.push(text)
    },
  }
}
