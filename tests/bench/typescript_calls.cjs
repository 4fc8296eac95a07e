// node typescript_calls.cjs TYPESCRIPT ROOT: where each call below ROOT/src leads, by TypeScript's language service.
const path = require("path");
const ts = require(process.argv[2]);
const root = process.argv[3];

const files = ts.sys.readDirectory(path.join(root, "src"), [".ts", ".tsx"]);
const options = { target: "esnext", module: "preserve", strict: true, jsx: "preserve", allowImportingTsExtensions: true };
const service = ts.createLanguageService({
  getScriptFileNames: () => files,
  getScriptVersion: () => "0",
  getScriptSnapshot: (name) => ts.ScriptSnapshot.fromString(ts.sys.readFile(name) ?? ""),
  getCurrentDirectory: () => root,
  getCompilationSettings: () => ts.convertCompilerOptionsFromJson(options, root).options,
  getDefaultLibFileName: ts.getDefaultLibFilePath,
  fileExists: ts.sys.fileExists,
  readFile: ts.sys.readFile,
});
const program = service.getProgram();
const checker = program.getTypeChecker();

function place(node) {
  const file = node.getSourceFile();
  return [path.relative(root, file.fileName), file.getLineAndCharacterOfPosition(node.getStart()).line + 1];
}

function calledName(node) {
  const isCall = ts.isCallExpression(node) || ts.isNewExpression(node) || ts.isDecorator(node);
  let called = isCall ? node.expression : node.tag ?? (ts.isJsxOpeningLikeElement(node) ? node.tagName : undefined);
  while (called && (ts.isNonNullExpression(called) || ts.isParenthesizedExpression(called))) called = called.expression;
  if (called && ts.isPropertyAccessExpression(called)) called = called.name;
  return called && ts.isMemberName(called) ? called : undefined;
}

const calls = [];
const unanswered = [];
function visit(node) {
  const name = calledName(node);
  if (name) {
    let symbol = checker.getSymbolAtLocation(name);
    symbol = checker.getShorthandAssignmentValueSymbol(symbol?.valueDeclaration) ?? symbol;
    if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
    if (!symbol?.declarations?.length) unanswered.push([...place(name), name.text]);
    for (const it of symbol?.declarations ?? []) calls.push([...place(name), ...place(it.name ?? it), it.name?.text]);
  }
  ts.forEachChild(node, visit);
}
files.forEach((name) => visit(program.getSourceFile(name)));
console.log(JSON.stringify([calls, unanswered]));
