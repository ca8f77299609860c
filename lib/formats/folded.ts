import type { Recording } from '../model/recording.js'
import { InputError } from './input-error.js'
import { printable } from './terminal-text.js'

const MAX_CHARACTERS = 400_000_000

interface Stack {
  parent: Stack | null
  name: string
  /** The length of its line, known without building it. */
  characters: number
  self: number
  children: Map<string, Stack>
}

/** Folded stacks for flamegraph.pl: each path with its self time in nanoseconds, on the GPU if known. */
export function writeFolded(recordings: Recording[]): string {
  const stacks: Stack[] = []
  const top: Stack = { parent: null, name: '', characters: 0, self: 0, children: new Map() }
  const enter = (parent: Stack, name: string): Stack => {
    let stack = parent.children.get(name)
    if (!stack) {
      // The format has no escape for its separator.
      const safe = printable(name).replaceAll(';', ':') || '""'
      stack = {
        parent,
        name: safe,
        characters: parent.characters + safe.length + 1,
        self: 0,
        children: new Map(),
      }
      parent.children.set(name, stack)
      stacks.push(stack)
    }
    return stack
  }

  for (const { spans, name, tracks } of recordings) {
    const open = [{ stack: recordings.length > 1 ? enter(top, name) : top, end: Infinity }]
    for (let row = 0; row < spans.length; row++) {
      while (open[open.length - 1].end <= row) open.pop()
      const parent = open[open.length - 1].stack
      const stack = enter(parent, spans.name[row])
      const total = tracks === 'cpu' ? spans.cpuNs(row) : spans.gpuNs(row)
      stack.self += total
      if (open.length > 1) parent.self -= total
      open.push({ stack, end: row + spans.size[row] })
    }
  }

  const shown = stacks.filter(({ self }) => self >= 0.0005)
  if (shown.reduce((sum, { characters }) => sum + characters, 0) > MAX_CHARACTERS) {
    throw new InputError(
      'the stacks are so deep that their folded form would pass 400 MB; use --to trace',
    )
  }
  return shown.map((stack) => `${pathOf(stack)} ${Number(stack.self.toFixed(3))}\n`).join('')
}

function pathOf(leaf: Stack): string {
  const names: string[] = []
  for (let stack = leaf; stack.parent; stack = stack.parent) names.push(stack.name)
  return names.reverse().join(';')
}
