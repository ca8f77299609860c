// Finds the React element behind a thing, as react-three-fiber makes its objects far from the app's
// code. It reads React's tree, and only when a row is new.

import type { Origin } from '../../model/origin.js'
import type { Snippet } from '../../model/stack.js'
import type { LoggedHabit } from '../../model/thread.js'
import { toCaller } from '../hooks/callers.js'
import { parseStack } from '../hooks/stack-sites.js'
import type { Foreign } from '../scopes/engine-names.js'
import type { OnBirth } from './birthmarks.js'
import { originFinders } from './origins.js'

const MAX_ROOTS = 32
const MAX_OWNERS = 16
const SNIPPET_CHARACTERS = 160
/** Into what a hook holds: a memo's pair, the list in that, and an effect's own target. */
const HOOK_DEPTH = 3
const MAX_PARTS = 16
const PART_MARKS = ['isWebGLRenderTarget', 'isRenderTarget', 'isShaderMaterial']
/** react-three-fiber tests an object with any of these at each move of the pointer. */
const HOVER_PROPS = ['Move', 'Over', 'Enter', 'Out', 'Leave'].map((name) => `onPointer${name}`)
/** A page whose tree takes long to read spends on that a reserve, and then a share of its time. */
const READING = { reserveMs: 200, share: 0.02 }

let roots: WeakRef<Foreign>[] = []
/** The fiber that made each thing. It must not outlive its part of the tree. */
const fibers = new WeakMap<object, WeakRef<Foreign>>()
let spentMs = 0

export const followReactRoot: OnBirth = (root) => {
  roots = [...roots.filter((each) => each.deref()), new WeakRef(root)].slice(-MAX_ROOTS)
  originFinders.set('React', findElement)
}

/** The objects with a handler for hovering, by the one that has most vertices. */
export function hoveredObjects(): LoggedHabit[] {
  const hovered = roots.flatMap((root) =>
    [...fibersUnder(root.deref()?.current)].flatMap((fiber) => {
      const object = typeof fiber.type === 'string' && (fiber.stateNode?.object ?? fiber.stateNode)
      const handler =
        object?.isObject3D && HOVER_PROPS.map((name) => fiber.memoizedProps?.[name]).find(Boolean)
      if (typeof handler !== 'function') return []
      let vertices = 0
      object.traverse(
        (each: Foreign) => (vertices += each.geometry?.attributes?.position?.count ?? 0),
      )
      return { fiber, handler, vertices }
    }),
  )
  const [largest] = hovered.sort((a, b) => b.vertices - a.vertices)
  if (!largest) return []
  const origins = [{ snippets: headOf({ type: largest.handler }) }, originOf(largest.fiber)]
  return [{ kind: 'hovered', noun: 'object', count: hovered.length, origins }]
}

function findElement(thing: object): Origin[] {
  const startMs = performance.now()
  if (!fibers.get(thing)?.deref() && spentMs < READING.reserveMs + startMs * READING.share) {
    for (const root of roots) readTree(root.deref()?.current)
    spentMs += performance.now() - startMs
  }
  const fiber = fibers.get(thing)?.deref()
  return fiber ? [originOf(fiber)] : []
}

/** Parents come first, so that what a component holds goes to the element that it gives that to. */
function readTree(top: Foreign): void {
  for (const fiber of fibersUnder(top)) {
    const reference = new WeakRef(fiber)
    const { stateNode, type } = fiber
    if (typeof type === 'string' && stateNode) {
      // From version 9, react-three-fiber keeps the object in a record of its own.
      for (const thing of [stateNode, stateNode.object]) if (thing) fibers.set(thing, reference)
    } else {
      for (let hook = fiber.memoizedState; hook && 'baseQueue' in hook; hook = hook.next)
        noteHeld(hook.memoizedState, reference, HOOK_DEPTH)
    }
  }
}

function* fibersUnder(top: Foreign): Generator<Foreign> {
  for (const waiting = [top]; waiting.length > 0;) {
    const fiber = waiting.pop()
    if (!fiber) continue
    yield fiber
    waiting.push(fiber.sibling, fiber.child)
  }
}

/** A memo's last item is what it depends on, which was made elsewhere. So is what a ref points to. */
function noteHeld(held: Foreign, fiber: WeakRef<Foreign>, depth: number): void {
  if (Object(held) !== held || depth === 0) return
  const isMemo = depth === HOOK_DEPTH && Array.isArray(held) && held.length === 2
  if (isMemo) return noteHeld(held[0], fiber, depth)
  if (Array.isArray(held))
    return held.slice(0, MAX_PARTS).forEach((part) => noteHeld(part, fiber, depth - 1))
  // A helper, such as a blur, may keep the targets and the material that it draws with.
  const fields = ArrayBuffer.isView(held) ? [] : Object.keys(held).slice(0, MAX_PARTS)
  const parts = fields.map((field) => fieldOf(held, field))
  const isDrawnWith = (part: Foreign) => PART_MARKS.some((mark) => fieldOf(part, mark))
  for (const thing of [held, ...parts.filter(isDrawnWith)]) {
    for (const each of [thing, fieldOf(thing, 'textures')?.[0] ?? fieldOf(thing, 'texture')])
      if (Object(each) === each && !fibers.has(each)) fibers.set(each, fiber)
  }
}

/** A getter on some unknown object of the page's could do anything. */
function fieldOf(owner: Foreign, field: string): Foreign {
  return Object(owner) === owner ? Object.getOwnPropertyDescriptor(owner, field)?.value : undefined
}

/** A development build knows each element's line. Otherwise the components around it stand in. */
function originOf(fiber: Foreign): Origin {
  const isTraced = '_debugOwner' in fiber
  const chain: Foreign[] = []
  for (let at = fiber; at && chain.length < MAX_OWNERS; at = isTraced ? at._debugOwner : at.return)
    if (isTraced || sourceOf(at)) chain.push(at)
  if (!fiber._debugStack) return { snippets: chain.flatMap(isTraced ? elementIn : headOf) }
  // React's own call is first in each, and then the line of the element.
  const sites = chain.flatMap(({ _debugStack }) => parseStack(_debugStack?.stack ?? '').slice(0, 2))
  return { callers: sites.map(toCaller) }
}

function sourceOf({ type }: Foreign): string | undefined {
  // Through `memo` and `forwardRef`.
  const component = type?.render ?? type?.type ?? type
  return typeof component === 'function' ? Function.prototype.toString.call(component) : undefined
}

function headOf(fiber: Foreign): Snippet[] {
  const text = sourceOf(fiber)?.slice(0, SNIPPET_CHARACTERS)
  return text ? [{ text, isFunctionHead: true }] : []
}

/** React 18 has a line, but from before any source map. So the place that gives it is looked up. */
function elementIn({ _debugOwner: owner, _debugSource: source }: Foreign): Snippet[] {
  const text = (owner && sourceOf(owner)) ?? ''
  const place = `lineNumber: ${source?.lineNumber},\\s*columnNumber: ${source?.columnNumber}\\b`
  const at = text.search(new RegExp(place))
  return at >= 0 ? [{ text: text.slice(at, at + SNIPPET_CHARACTERS) }] : owner ? headOf(owner) : []
}
