// Answers the benchmark's questions about TypeScript, one line of JSON each. judge.go has the protocol.
// @ts-check
import { Buffer } from "node:buffer";
import { createRequire } from "node:module";
import process from "node:process";
import { createInterface } from "node:readline";

/** @import * as TS from "../../../vscode-client/node_modules/typescript" */
/** @typedef {{start: number, end: number, text: string}} Splice */
/** @typedef {{kind: string, splices: Splice[]}} Edit */

/** @type {typeof TS} */
const ts = createRequire(import.meta.url)("../../../vscode-client/node_modules/typescript");

/**
 * Returns the nodes under one, without entering those that stop holds of.
 * @param {TS.Node} node
 * @param {(node: TS.Node) => boolean} stop
 * @returns {TS.Node[]}
 */
function within(node, stop) {
  /** @type {TS.Node[]} */
  const all = [];
  node.forEachChild(function visit(child) {
    all.push(child);
    if (!stop(child)) child.forEachChild(visit);
  });
  return all;
}

/** @param {TS.Node} node */
const isStatement = (node) =>
  (ts.isStatement(node) && !ts.isBlock(node)) || ts.isClassElement(node) || isConciseBody(node);

/**
 * The expression that a named arrow function returns is its only statement.
 * @param {TS.Node} node
 */
const isConciseBody = ({ parent, pos }) =>
  parent && ts.isArrowFunction(parent) && parent.body.pos === pos && !ts.isBlock(parent.body) && ts.isVariableDeclaration(parent.parent);

class File {
  /**
   * @param {string} path
   * @param {string} text
   */
  constructor(path, text) {
    this.tree = ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true);
    const options = { noLib: true, noResolve: true, types: [], jsx: ts.JsxEmit.Preserve };
    const host = { ...ts.createCompilerHost(options), getSourceFile: () => this.tree };
    this.program = ts.createProgram([path], options, host);
  }

  /** @param {number} position */
  bytes = (position) => Buffer.byteLength(this.tree.text.slice(0, position));

  /** @param {number} position */
  line = (position) => this.tree.getLineAndCharacterOfPosition(position).line + 1;

  /** @param {TS.Node} node */
  extent = (node) => [this.line(node.getStart()), this.line(node.end)];

  /** @type {(start: number, text: string, end?: number) => Splice} */
  splice = (start, text, end = start) => ({ start: this.bytes(start), end: this.bytes(end), text });

  /** @type {(node: TS.Node, before: string, after: string) => Splice[]} */
  wrap = (node, before, after) => [this.splice(node.getStart(), before), this.splice(node.end, after)];

  *declarations() {
    for (const node of within(this.tree, ts.isFunctionLike)) {
      const isField = ts.isPropertyDeclaration(node) || ts.isPropertySignature(node);
      const isMember = isField || ts.isMethodDeclaration(node);
      if (!isMember && !ts.isFunctionDeclaration(node) && !ts.isVariableDeclaration(node)) continue;
      const value = "initializer" in node && node.initializer ? node.initializer : node;
      const callable = ts.isFunctionLike(value) && "body" in value && value.body ? { ...value, body: value.body } : undefined;
      if (!node.name || !ts.isIdentifier(node.name) || (!callable && !isField)) continue;

      const kind = callable ? (isMember ? "renamed method" : "renamed function") : "renamed field";
      const edits = [{ kind, splices: [this.splice(node.name.end, "V2")] }];
      if (callable) edits.push(...this.parameterEdits(callable.parameters), ...this.resultEdits(callable.body, callable.type));
      const signature = [this.line(node.name.getStart()), this.line(callable ? callable.body.pos : node.end)];
      yield { name: node.name.text, at: this.bytes(node.name.getStart()), signature, whole: this.extent(node), edits };
    }
  }

  /**
   * @param {TS.NodeArray<TS.ParameterDeclaration>} parameters
   * @returns {Edit[]}
   */
  parameterEdits(parameters) {
    const required = parameters.filter((p) => !p.questionToken && !p.initializer && !p.dotDotDotToken).at(-1);
    const added = required ? this.splice(required.end, ", tenant: string") : this.splice(parameters.pos, "tenant: string, ");
    const removed = parameters.map((p) => this.splice(p.getStart(), "", p.end + Number(this.tree.text[p.end] === ",")));
    return [{ kind: "new parameter", splices: [added] }, ...removed.map((splice) => ({ kind: "removed parameter", splices: [splice] }))];
  }

  /**
   * @param {TS.Node} body
   * @param {TS.TypeNode | undefined} type
   * @returns {Edit[]}
   */
  resultEdits(body, type) {
    const returns = within(body, ts.isFunctionLike).filter(ts.isReturnStatement);
    const values = ts.isBlock(body) ? returns.flatMap((r) => r.expression ?? []) : [body];
    const splices = values.flatMap((value) => this.wrap(value, "({ value: ", " })"));
    if (type) {
      const promised = ts.isTypeReferenceNode(type) && type.typeName.getText() === "Promise" && type.typeArguments?.[0];
      splices.push(...this.wrap(promised || type, "{ value: ", " }"));
    }
    return values.length > 0 ? [{ kind: "changed result", splices }] : [];
  }

  /** @param {number} offset in bytes */
  site(offset) {
    const at = Buffer.from(this.tree.text).subarray(0, offset).toString().length;
    const holds = (/** @type {TS.Node} */ node) => node.pos <= at && at < node.end;
    const path = within(this.tree, (node) => !holds(node)).filter(holds);
    const statement = path.filter(isStatement).at(-1) ?? this.tree;
    const outermost = path.find(ts.isFunctionLike);
    const parts = within(statement, (node) => ts.isBlock(node) || ts.isCaseBlock(node) || isStatement(node));
    const governed = parts.find((node) => node.parent === statement && (ts.isBlock(node) || ts.isCaseBlock(node) || isStatement(node)));
    return {
      statement: [this.line(statement.getStart()), this.line(governed && at < governed.pos ? governed.pos : statement.end)],
      callbacks: parts.filter(ts.isBlock).map(this.extent),
      function: this.extent(outermost ?? statement),
      caller: (outermost && ts.getNameOfDeclaration(outermost)?.getText()) ?? "",
      names: this.names(statement, parts.filter(ts.isIdentifier), outermost),
    };
  }

  /**
   * @param {TS.Node} statement
   * @param {TS.Identifier[]} identifiers
   * @param {TS.Node | undefined} outermost
   */
  names(statement, identifiers, outermost) {
    const checker = this.program.getTypeChecker();
    const symbolOf = (/** @type {TS.Node} */ id) =>
      ts.isShorthandPropertyAssignment(id.parent) ? checker.getShorthandAssignmentValueSymbol(id.parent) : checker.getSymbolAtLocation(id);
    const assigned = within(this.tree, () => false)
      .filter(ts.isBinaryExpression)
      .filter((e) => e.operatorToken.kind === ts.SyntaxKind.EqualsToken && ts.isIdentifier(e.left))
      .map((e) => e.left);
    const { Variable, Function, Class, Enum, Alias, Interface, TypeAlias } = ts.SymbolFlags;
    const inside = (/** @type {TS.Node} */ node, /** @type {TS.Node} */ outer) => outer.pos <= node.pos && node.end <= outer.end;

    return [...new Set(identifiers.filter((id) => !assigned.includes(id)).map(symbolOf))].flatMap((symbol) => {
      const declaration = symbol?.declarations?.[0];
      const isName = symbol && symbol.flags & (Variable | Function | Class | Enum | Alias | Interface | TypeAlias);
      if (!isName || !declaration || inside(declaration, statement)) return [];
      const name = ts.getNameOfDeclaration(declaration) ?? declaration;
      const definitions = [name, ...assigned.filter((id) => symbolOf(id) === symbol)].map((id) => [
        this.line((ts.findAncestor(id, isStatement) ?? id).getStart()),
        this.line(id.getStart()),
      ]);
      return [{ name: name.getText(), local: !outermost || inside(declaration, outermost), definitions }];
    });
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const { path, text, at } = JSON.parse(line);
  const file = new File(path, text);
  const parses = file.program.getSyntacticDiagnostics().length === 0;
  const answer = !parses ? {} : at === undefined ? { declarations: [...file.declarations()] } : { site: file.site(at) };
  process.stdout.write(JSON.stringify(answer) + "\n");
}
