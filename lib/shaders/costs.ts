// Guesses what each function and loop costs, from its operations and from how often it runs. The guesses
// only choose what to measure, and share a function's measured time among its callers.

import { turnsOf } from './bounds.js'
import type { Program, ShaderFunction, Statement } from './program.js'
import type { Site } from './sites.js'

/** Of a loop whose count is unknown. */
const USUAL_TURNS = 12
/** How often a branch is taken. */
const BRANCH_SHARE = 0.6

/** Costs are for one run of the whole shader. */
export interface CostNode {
  site: Site
  /** A loop is entered once for all its turns. */
  entries: number
  runs: number
  /** Without its loops and callees, and with them. */
  own: number
  total: number
  /** The share of each one's runs that come from this. */
  children: Map<CostNode, number>
  /** Those of its statements that do anything themselves. */
  statements: { site: Site; own: number }[]
}

export class CostModel {
  /** Callers first. */
  readonly nodes: CostNode[] = []
  /** How often each call runs, in the order of the text of each function. */
  readonly calls: { caller: ShaderFunction; callee: ShaderFunction; at: number; runs: number }[] =
    []
  readonly #program: Program
  readonly #counted: Map<Statement, number>
  readonly #callers = new Map<ShaderFunction, Map<CostNode, number>>()

  /** `counted` has the runs that are known, by the statements of their sites. */
  constructor(program: Program, counted: Map<Statement, number> = new Map()) {
    this.#program = program
    this.#counted = counted
    for (const each of program.functions) this.#addFunction(each)
    for (const node of this.nodes.toReversed()) {
      node.total = node.own
      for (const [child, share] of node.children) node.total += child.total * share
    }
  }

  /** Of one run of a function or a statement, or of all turns of a loop, with all that it calls. */
  costOf({ kind, statement }: Site): number {
    const ofOne = (of: Statement) => {
      const { total, entries } = this.nodeOf(of)!
      return total / entries || 0
    }
    if (kind !== 'statement') return ofOne(statement)
    return statement.calls.reduce(
      (cost, { callees }) => cost + ofOne(callees[0].body),
      statement.cost,
    )
  }

  nodeOf(statement: Statement): CostNode | undefined {
    return this.nodes.find(({ site }) => site.statement === statement)
  }

  #addFunction(added: ShaderFunction): void {
    const callers = [...(this.#callers.get(added) ?? [])]
    const expected = callers.reduce((sum, [, runs]) => sum + runs, 0)
    const site: Site = { kind: 'function', function: added, statement: added.body }
    const node = this.#addNode(site, added === this.#program.entry ? 1 : expected)
    for (const [caller, runs] of callers) caller.children.set(node, runs / expected || 0)
    this.#addStatement(added.body, node, node.runs)
  }

  #addNode(site: Site, expectedRuns: number, entries?: number): CostNode {
    const runs = this.#counted.get(site.statement) ?? expectedRuns
    this.nodes.push({
      site,
      entries: entries ?? runs,
      runs,
      own: 0,
      total: 0,
      children: new Map(),
      statements: [],
    })
    return this.nodes.at(-1)!
  }

  #addStatement(statement: Statement, outer: CostNode, outerRuns: number): void {
    const owner = outer.site.function
    let [node, runs] = [outer, outerRuns]
    if (statement.loop) {
      const turns = turnsOf(this.#program, statement) ?? USUAL_TURNS
      node = this.#addNode({ kind: 'loop', function: owner, statement }, runs * turns, runs)
      runs = node.runs
      outer.children.set(node, 1)
    }
    const own = statement.cost * runs
    node.own += own
    if (/simple|declaration|return/.test(statement.kind) && own > 0)
      node.statements.push({ site: { kind: 'statement', function: owner, statement }, own })
    for (const { callees, at } of statement.calls) {
      for (const callee of callees) {
        const callers = this.#callers.get(callee) ?? new Map<CostNode, number>()
        this.#callers.set(
          callee,
          callers.set(node, (callers.get(node) ?? 0) + runs / callees.length),
        )
        this.calls.push({ caller: owner, callee, at, runs })
      }
    }
    const isBranch = statement.kind === 'branch' || statement.kind === 'switch'
    for (const child of statement.children)
      this.#addStatement(child, node, isBranch ? runs * BRANCH_SHARE : runs)
  }
}
