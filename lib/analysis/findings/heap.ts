// A finding for each part of the heap that keeps growing.

import { formatBytes } from '../../model/bytes.js'
import type { Heap, HeapPool } from '../../model/thread.js'
import type { Finding } from '../report-types.js'
import { isSameFunction } from './habits.js'
import { PLAIN_FINDING } from './rules/rule.js'

const LET_GO = 'Look for a list, a map or a listener that keeps them, and put a limit on it.'
const WORDS: Record<HeapPool, [subject: string, maker: string, advice: string]> = {
  objects: ['JavaScript heap', 'with objects from', LET_GO],
  buffers: ['memory of array buffers', 'with arrays from', LET_GO],
  wasm: [
    'memory of WebAssembly',
    'in a module used by',
    'Free what the module allocates, as with delete() or free() on its objects. Its memory never shrinks.',
  ],
}

/** What `others` keep holds objects too, in their own function or in the engine's, which is no leak of its own. */
export function heapFindings({ growths }: Heap, others: Finding[]): Finding[] {
  const isKnown = ({ pool, stack: [at], isInLibrary }: Heap['growths'][number]) =>
    pool !== 'wasm' &&
    others.some(({ stack }) => isInLibrary || (at && isSameFunction(stack[0], at)))
  return growths
    .filter((each) => !isKnown(each))
    .map(({ pool, bytes, seconds, stack }) => {
      const [name, maker, advice] = WORDS[pool]
      const who = stack[0]?.function
      const message = `the ${name} keeps growing, by ${formatBytes(bytes / seconds)} a second${who ? `, ${maker} ${who}` : ''}`
      return {
        ...PLAIN_FINDING,
        kind: 'leak',
        subject: who ?? name,
        message,
        advice,
        when: 'growing',
        bytes,
        stack,
      }
    })
}
