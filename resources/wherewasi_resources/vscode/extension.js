// Tells the wherewasi tray of the focus, the open files and their cursors. Never any of their text.
"use strict";

const crypto = require("crypto");
const fs = require("fs");
const net = require("net");
const path = require("path");
const vscode = require("vscode");

const REPORT_MS = 500;
const RETRY_MS = 3000;
const ACTIVITY_MS = 20000;
const MOST_FILES = 60;
const EDITORS = ["code-server", "cursor", "windsurf", "vscodium", "vscode-insiders"];

const id = crypto.randomUUID();
const cursors = new Map(); // by URI, the one used last at the end; a hidden tab has no editor to ask
const origins = new Map();
let socket, timer, latest;
let inputAt = Date.now();
let stopped = false;

/** `done` gets the tray's answer, or undefined if there was none. */
function send(request, done) {
  let received = "";
  const connection = net.createConnection(address()).setEncoding("utf8");
  connection.on("data", (data) => (received += data));
  connection.on("error", () => {}); // "close" follows
  connection.on("close", () => done(parse(received)));
  connection.write(JSON.stringify(request) + "\n");
  return connection;
}

/** On Windows the file holds the name of the running tray's pipe. Without one, connecting fails as it should. */
function address() {
  try {
    return (process.platform === "win32" && fs.readFileSync(socket, "utf8")) || socket;
  } catch {
    return socket;
  }
}

/** A local one as the system writes it: on Windows, with its drive first. */
function pathOf(uri) {
  return uri.scheme === "file" ? uri.fsPath : uri.path;
}

function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function editorName() {
  const names = `${vscode.env.appName} ${vscode.env.uriScheme}`.toLowerCase();
  return EDITORS.find((name) => names.includes(name)) ?? "vscode";
}

function remoteFolder() {
  return vscode.workspace.workspaceFolders?.find((folder) => folder.uri.scheme === "vscode-remote");
}

function remember(editor) {
  const { document, selection } = editor;
  const before = document.lineAt(selection.active.line).text.slice(0, selection.active.character);
  const cursor = { line: selection.active.line + 1, column: [...before].length + 1 };
  const key = document.uri.toString();
  if (editor === vscode.window.activeTextEditor) cursors.delete(key);
  cursors.set(key, cursor);
}

function openFiles(scheme) {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  const uris = tabs.map((tab) => tab.input?.uri ?? tab.input?.modified).filter((uri) => uri?.scheme === scheme);
  const open = new Map(uris.map((uri) => [uri.toString(), uri]));
  for (const key of cursors.keys()) if (!open.has(key)) cursors.delete(key);
  const active = vscode.window.activeTextEditor?.document.uri.toString();
  const keys = new Set([active, ...[...cursors.keys()].reverse(), ...open.keys()].filter((key) => open.has(key)));
  const unsaved = new Set(vscode.workspace.textDocuments.filter((it) => it.isDirty).map((it) => it.uri.toString()));
  const describe = (key) => ({ path: pathOf(open.get(key)), ...cursors.get(key), unsaved: unsaved.has(key) });
  return [...keys].slice(0, MOST_FILES).map(describe);
}

// The tray answers a report once it has the next, or sooner with files to open.
function report() {
  clearTimeout(timer);
  timer = undefined;
  if (stopped) return;
  const remote = remoteFolder()?.uri;
  const scheme = remote?.scheme ?? "file";
  const folders = (vscode.workspace.workspaceFolders ?? []).filter((folder) => folder.uri.scheme === scheme);
  const request = {
    request: "editor",
    action: "report",
    window: id,
    editor: editorName(),
    program: process.execPath,
    focused: vscode.window.state.focused,
    sure: true,
    idle: Math.max(Date.now() - inputAt, 0) / 1000,
    remote: remote?.authority,
    folders: folders.map(({ uri }) => ({ path: pathOf(uri), origin: origins.get(uri.path) })),
    files: openFiles(scheme),
  };
  latest = send(request, (answer) => {
    if (!answer) return reportIn(RETRY_MS);
    if (!Array.isArray(answer.open)) return;
    report();
    show(answer.open);
  });
}

function reportIn(milliseconds) {
  if (!stopped) timer ??= setTimeout(report, milliseconds);
}

function used() {
  if (vscode.window.state.focused) inputAt = Date.now();
  reportIn(REPORT_MS);
}

async function show(files) {
  for (const file of files.reverse()) {
    try {
      const uri = remoteFolder()?.uri.with({ path: file.path }) ?? vscode.Uri.file(file.path);
      const document = await vscode.workspace.openTextDocument(uri);
      let selection;
      if (file.line) {
        const line = document.lineAt(Math.min(file.line, document.lineCount) - 1);
        const character = [...line.text].slice(0, (file.column ?? 1) - 1).join("").length;
        selection = new vscode.Range(line.lineNumber, character, line.lineNumber, character);
      }
      remember(await vscode.window.showTextDocument(document, { preview: false, selection }));
    } catch (error) {
      // Square brackets would let a file's name make a link.
      vscode.window.showWarningMessage(`wherewasi: ${error.message}`.replaceAll("](", "] ("));
    }
  }
}

/** A remote folder is matched to its local clone by its origin. */
async function readOrigins() {
  for (const { uri } of remoteFolder() ? vscode.workspace.workspaceFolders : []) {
    try {
      const config = Buffer.from(await vscode.workspace.fs.readFile(vscode.Uri.joinPath(uri, ".git/config")));
      const url = /\[remote "origin"\][^[]*?^\s*url\s*=\s*(\S+)/m.exec(config.toString())?.[1];
      origins.set(uri.path, url?.replace(/\/\/[^/]*@/, "//"));
    } catch {
      origins.delete(uri.path);
    }
  }
  report();
}

function ask(request) {
  send({ request: "editor", action: "folder", window: id }, (answer) => {
    if (answer?.folder) return send({ request, folder: answer.folder }, () => {});
    const cause = answer
      ? "this window is not on a git repository of this machine. `wherewasi doctor` says more."
      : "the tray is not running. Start it with `wherewasi tray`.";
    vscode.window.showWarningMessage(`wherewasi: ${cause}`);
  });
}

exports.activate = (context) => {
  socket = fs.readFileSync(path.join(__dirname, "wherewasi.socket"), "utf8");
  // Typing in the terminal raises no event, but keeps the window active.
  const activity = setInterval(() => vscode.window.state.focused && vscode.window.state.active && used(), ACTIVITY_MS);
  let wasFocused = vscode.window.state.focused;
  context.subscriptions.push(
    { dispose: () => clearInterval(activity) },
    vscode.commands.registerCommand("wherewasi.capture", () => ask("prompt")),
    vscode.commands.registerCommand("wherewasi.resume", () => ask("card")),
    vscode.window.onDidChangeWindowState((state) => {
      if (state.focused && (!wasFocused || state.active)) inputAt = Date.now();
      wasFocused = state.focused;
      report();
    }),
    vscode.window.onDidChangeActiveTextEditor((editor) => {
      if (editor) remember(editor);
      used();
    }),
    vscode.window.onDidChangeTextEditorSelection((event) => {
      remember(event.textEditor);
      // With no kind, the text moved under the cursor, as when an agent edits the file.
      if (event.kind) used();
      else reportIn(REPORT_MS);
    }),
    vscode.window.tabGroups.onDidChangeTabs(() => reportIn(REPORT_MS)),
    vscode.workspace.onDidChangeWorkspaceFolders(readOrigins),
  );
  vscode.window.visibleTextEditors.forEach(remember);
  readOrigins();
};

exports.deactivate = () => {
  stopped = true;
  clearTimeout(timer);
  latest?.destroy();
};
