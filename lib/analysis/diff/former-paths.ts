// Adds up a run's scopes under the names that the first release made up for them, which baselines
// and budgets may still have. Rows that shared such a name become one, frame by frame.

import { isEstimate } from '../../model/pass-times.js'
import type { Recording, Root } from '../../model/recording.js'
import type { PlaceTree } from '../../model/scene.js'
import { MAX_REPORT_DEPTH, PathNode, type OnPath } from '../call-tree.js'

/** A path of today, and the node that its time goes to. */
interface Route {
  to: PathNode
  places: PlaceTree | undefined
  path: string[]
  children: Map<string, Route>
}

export interface FormerTree {
  /** Only the GPU times of its nodes are filled in. */
  top: PathNode
  /** The paths of today whose own time each node has. */
  rows: Map<PathNode, string[][]>
}

export function formerTree(
  { spans, overlaps }: Recording,
  roots: [Root, number][],
  places: PlaceTree,
  onPath?: OnPath,
): FormerTree {
  const top = new PathNode(null, '')
  const rows = new Map<PathNode, string[][]>()
  let sample = 0

  function childOf(parent: PathNode, name: string): PathNode {
    const known = parent.findChild(name)
    if (known || parent.depth >= MAX_REPORT_DEPTH) return known ?? parent
    const added = parent.addChild(name)
    onPath?.(added)
    return added
  }

  function routeOf(parent: Route, name: string): Route {
    const known = parent.children.get(name)
    if (known) return known
    const places = parent.places?.children.get(name)
    const path = [...parent.path, name]
    const to = places?.place
      ? (places.place.formerPath ?? path).reduce(childOf, top)
      : childOf(parent.to, name)
    if (!rows.has(to)) rows.set(to, [])
    rows.get(to)!.push(path)
    const route = { to, places, path, children: new Map() }
    parent.children.set(name, route)
    return route
  }

  function add(node: PathNode, ns: number): void {
    for (let each = node; each.parent; each = each.parent) {
      if (each.lastSample !== sample) each.beginSample(sample, false, 0)
      each.gpuNs[each.gpuNs.length - 1] += ns
    }
    node.gpuSelfNs[node.gpuSelfNs.length - 1] += ns
  }

  function visit(row: number, parent: Route, isProfile: boolean): void {
    const route = routeOf(parent, spans.name[row])
    const isDeepest = route.path.length >= MAX_REPORT_DEPTH
    let selfNs = spans.gpuNs(row)
    for (let child = row + 1; child < row + spans.size[row]; child += spans.size[child]) {
      if (isDeepest) break
      if (isProfile) sample++
      selfNs -= spans.gpuNs(child)
      visit(child, route, false)
    }
    // A copy's estimate is no part of its frame's time.
    if (!isProfile && !(overlaps && isEstimate(spans.name[row]))) add(route.to, Math.max(selfNs, 0))
  }

  const start: Route = { to: top, places, path: [], children: new Map() }
  for (const [{ kind }, row] of roots) {
    sample++
    visit(row, start, kind === 'profile')
  }
  return { top, rows }
}
