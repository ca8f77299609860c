// From the sites that have been measured: what each has to itself, who it runs for, and what is worth measuring next.

import type { CostModel, CostNode } from './costs.js'
import type { Statement } from './program.js'
import type { Site } from './sites.js'

/** Of that which the guesses give. */
const LEAST_PRICE = 0.4
/** Noise alone can put parts so far over their whole. Cutting that at each level would make deep ones too small. */
const MOST_OVERSHOOT = 1.05

/** A measured node, with the unmeasured ones below it. */
interface Region {
  /** The share of each node's runs that come from the top, through unmeasured nodes alone. */
  flows: Map<CostNode, number>
  /** What it spends in each of the nearest measured nodes below it. */
  spent: Map<CostNode, number>
}

export class Attribution {
  /** Callers first. */
  readonly measured: CostNode[]
  readonly #model: CostModel
  readonly #shares: Map<Statement, number>
  readonly #regions = new Map<CostNode, Region>()

  /** `shares` are those that have been measured, by the statements of their sites. */
  constructor(model: CostModel, shares: Map<Statement, number>) {
    this.#model = model
    this.#shares = shares
    this.measured = model.nodes.filter(this.#isMeasured)
    for (const node of this.measured)
      this.#regions.set(node, { flows: this.#flowsFrom(node), spent: new Map() })
    for (const node of this.measured) {
      const callers = this.measured.filter(
        (each) => each !== node && this.#regions.get(each)!.flows.has(node),
      )
      // A caller that was measured as slow calls it more than was guessed.
      const weights = callers.map(
        (caller) =>
          (this.#regions.get(caller)!.flows.get(node)! * this.shareOf(caller)) /
            (caller.total || 1) +
          Number.MIN_VALUE,
      )
      const sum = weights.reduce((total, weight) => total + weight, 0)
      callers.forEach((caller, at) =>
        this.#regions.get(caller)!.spent.set(node, this.shareOf(node) * (weights[at] / sum)),
      )
    }
  }

  shareOf({ site }: CostNode): number {
    return this.#shares.get(site.statement) ?? 0
  }

  /** What a measured node spends in each of the nearest measured ones below it. */
  spentBy(node: CostNode): Map<CostNode, number> {
    return this.#regions.get(node)!.spent
  }

  /** What is left of its share. Below 0 if its parts were measured as more than it. */
  restOf(node: CostNode): number {
    return [...this.spentBy(node).values()].reduce(
      (rest, share) => rest - share,
      this.shareOf(node),
    )
  }

  /** Without the functions that it calls, but with its own loops. */
  selfShareOf(node: CostNode): number {
    const loops = [...this.spentBy(node).keys()].filter(
      ({ site }) => site.kind === 'loop' && site.function === node.site.function,
    )
    const ofLoops = loops.reduce((sum, loop) => sum + this.selfShareOf(loop), 0)
    return Math.min(Math.max(this.restOf(node), 0) + ofLoops, this.shareOf(node))
  }

  /** All that the nodes have to themselves. It is more than the shader's share if they don't add up. */
  sumOfParts(): number {
    return this.measured.reduce((sum, node) => sum + Math.max(this.restOf(node), 0), 0)
  }

  /**
   * Where parts come to more than their whole, that is raised, up to `mostOf` it. Then they are scaled
   * down, as doubling overstates small ones the most.
   */
  fit(mostOf: (node: CostNode) => number): this {
    for (const node of this.measured.toReversed()) {
      const [share, parts] = [this.shareOf(node), this.shareOf(node) - this.restOf(node)]
      const raised = Math.max(share, Math.min(parts, mostOf(node)))
      this.#shares.set(node.site.statement, raised)
      for (const { spent } of this.#regions.values())
        if (spent.has(node) && share > 0) spent.set(node, (spent.get(node)! * raised) / share)
    }
    const called = new Map<CostNode, number>()
    for (const node of this.measured) {
      const [measured, spent] = [this.shareOf(node), this.spentBy(node)]
      const share = called.get(node) ?? measured
      const scale = share / Math.max(measured, (measured - this.restOf(node)) / MOST_OVERSHOOT) || 0
      this.#shares.set(node.site.statement, share)
      for (const [child, each] of spent) {
        spent.set(child, each * scale)
        called.set(child, (called.get(child) ?? 0) + each * scale)
      }
    }
    return this
  }

  /** For each site that has not been measured. What is left of a node goes to its parts, as they were guessed. */
  expectedShares(): Map<Site, number> {
    const expected = new Map<Site, number>()
    const add = (site: Site, share: number) => {
      if (!this.#shares.has(site.statement)) expected.set(site, (expected.get(site) ?? 0) + share)
    }
    for (const [top, { flows, spent }] of this.#regions) {
      const open = [...flows].filter(([node]) => node === top || !this.#isMeasured(node))
      const guessed = open.reduce((sum, [node, flow]) => sum + node.own * flow, 0)
      // What is left is a difference of noisy times, and must not rule out a part that was guessed to be large.
      const price =
        Math.max(this.restOf(top) / guessed, (this.shareOf(top) / top.total) * LEAST_PRICE) || 0
      /** Of all of a node's runs, at this region's prices. */
      const values = new Map(
        [...spent].map(([node, share]) => [node, share / flows.get(node)! || 0]),
      )
      for (const [node, flow] of open.sort(
        ([a], [b]) => this.#model.nodes.indexOf(b) - this.#model.nodes.indexOf(a),
      )) {
        let value = node.own * price || 0
        for (const [child, share] of node.children) value += (values.get(child) ?? 0) * share
        values.set(node, value)
        add(node.site, value * flow)
        for (const { site, own } of node.statements) add(site, own * price * flow)
      }
    }
    return expected
  }

  #isMeasured = ({ site }: CostNode): boolean => this.#shares.has(site.statement)

  #flowsFrom(top: CostNode): Map<CostNode, number> {
    const flows = new Map([[top, 1]])
    for (const node of this.#model.nodes) {
      if (!flows.has(node) || (node !== top && this.#isMeasured(node))) continue
      for (const [child, share] of node.children)
        flows.set(child, (flows.get(child) ?? 0) + flows.get(node)! * share)
    }
    return flows
  }
}
