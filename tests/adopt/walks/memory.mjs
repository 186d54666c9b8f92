// A team's first memory tool. It keeps to its root, but is careless with text.
import fs from "node:fs";
import path from "node:path";

export function memoryTool(root) {
  const locate = (name) => {
    if (!/^\/memories(\/|$)/.test(name) || name.includes("..")) throw new Error("not a path in /memories");
    return path.join(root, name.slice("/memories".length));
  };
  const read = (name) => {
    if (!fs.statSync(locate(name)).isFile()) throw new Error("not a file");
    return fs.readFileSync(locate(name), "utf8");
  };
  const write = (name, text) => {
    fs.mkdirSync(path.dirname(locate(name)), { recursive: true });
    if (fs.existsSync(locate(name))) read(name);
    fs.writeFileSync(locate(name), text);
  };
  const commands = {
    view: (call) => (fs.statSync(locate(call.path)).isDirectory() ? fs.readdirSync(locate(call.path)).join("\n") : read(call.path)),
    create: (call) => write(call.path, call.file_text),
    str_replace: (call) => write(call.path, read(call.path).replace(call.old_str, call.new_str ?? "")),
    insert: (call) => {
      const lines = read(call.path).split("\n");
      lines.splice(call.insert_line, 0, call.insert_text.replace(/\n$/, ""));
      write(call.path, lines.join("\n"));
    },
    delete: (call) => fs.rmSync(locate(call.path), { recursive: true }),
    rename: (call) => fs.renameSync(locate(call.old_path), locate(call.new_path)),
  };
  return (call) => commands[call.command](call) || "Done";
}
