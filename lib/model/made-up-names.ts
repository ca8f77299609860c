// Names for materials and passes that nobody named. They rest on declarations and function names,
// never on sizes, values or the order of creation, so that `diff` can follow them across edits.
// The page logs what each is made from, and calls its scopes by an id. process/row-names.ts words them.

import type { Origin } from './origin.js'
import type { Caller } from './stack.js'

export const MAX_TRAITS = 3

export interface Wording {
  base: string
  /** Given in brackets. */
  traits: string[]
  /** Given only to distinguish it from another. */
  hints: string[]
}

export interface MadeUpMaterial extends Omit<Wording, 'base'> {
  kind: 'material'
  id: number
  /** Null to take the function that draws it. */
  base: string | null
  /** Stands in for a function that says nothing. */
  plainBase?: string
  /** The base is a mesh's name, which may stand as it is in each pass that draws the mesh. */
  isBorrowed: boolean
  callers: Caller[]
}

/** What an engine knows of a pass that it has no name for. */
export interface Owner {
  /** The pass is named for the class or component that the app made there. */
  origins?: Origin[]
  /** Which of that one's passes it is, such as `denoise`. */
  step?: string
  /** Stands in if the app's source can't be read. */
  plainName?: string
}

export interface MadeUpPass extends Owner {
  kind: 'pass'
  id: number
  /** What it draws: a name, or the id of a made-up one. Null if it draws several things. */
  material: string | number | null
  hasColour: boolean
  hasDepth: boolean
  formats: string[]
  callers: Caller[]
}

export type MadeUp = MadeUpMaterial | MadeUpPass

export function spell({ base, traits }: Pick<Wording, 'base' | 'traits'>): string {
  return traits.length > 0 ? `${base} (${traits.slice(0, MAX_TRAITS).join(', ')})` : base
}

/** Users' own names don't begin with a character from Unicode's private area. */
const ID_PREFIX = '\uE000'

/** What the scopes of a made-up row are called in the page. It never reaches a user. */
export function rowId({ id }: Pick<MadeUp, 'id'>): string {
  return ID_PREFIX + id
}

export function isRowId(name: string): boolean {
  return name.startsWith(ID_PREFIX)
}

/** `name`, or the first of `name #2`, `name #3`… that is free. */
export function numbered(name: string, isTaken: (name: string) => boolean): string {
  let free = name
  for (let number = 2; isTaken(free); number++) free = `${name} #${number}`
  return free
}

/** The one pass in which a 2D engine applies all its filters. */
export const FILTERS = 'filters'
