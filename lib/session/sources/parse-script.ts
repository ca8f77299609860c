// Parses one of the user's files, which may be JavaScript, TypeScript, JSX or a component's file.

import { parse, type ParserOptions, type ParserPlugin } from '@babel/parser'
import type { Node } from '@babel/types'

/** A file's ending says little once a bundler has named it, and `<T>x` is a cast only without JSX. */
const DIALECTS: ParserPlugin[][] = [['typescript', 'jsx'], ['typescript'], ['flow', 'jsx']]
const LENIENT: ParserOptions = {
  sourceType: 'unambiguous',
  errorRecovery: true,
  attachComment: false,
}
const MARKUP_FILE = /\.(vue|svelte|astro|html)$/
/** A script element, whose attributes may hold a `>`, or Astro's front matter. */
const SCRIPT_BLOCK =
  /(<script\b(?:"[^"]*"|'[^']*'|[^>"'])*>)([^]*?)<\/script|^(\s*---)([^]*?)\n---/gi
const OTHER_TYPE = /\btype\s*=\s*["']?(?!["']|module|\w+\/(?:java|ecma|type)script)/i

export interface Visit {
  node: Node
  parent: Visit | undefined
}

/** Its nodes' offsets are those of `text`. Null if it can't be parsed. */
export function parseScript(name: string, text: string): Node | null {
  const script = MARKUP_FILE.test(name) && /^\s*(<|---)/.test(text) ? scriptsOnly(text) : text
  for (const dialect of DIALECTS) {
    try {
      return parse(script, {
        ...LENIENT,
        plugins: [...dialect, 'decorators', 'decoratorAutoAccessors'],
      }).program
    } catch {
      // The next may do.
    }
  }
  return null
}

/** Parents first. With no recursion, as a long sum of strings is a deep tree. */
export function* walk(root: Node): Generator<Visit> {
  const waiting: Visit[] = [{ node: root, parent: undefined }]
  for (let visit; (visit = waiting.pop());) {
    yield visit
    const children = Object.values(visit.node).flat().filter(isNode)
    for (const node of children.reverse()) waiting.push({ node, parent: visit })
  }
}

function isNode(value: unknown): value is Node {
  return typeof (value as Node | null)?.type === 'string'
}

/** With spaces for all else, so that offsets hold. */
function scriptsOnly(markup: string): string {
  let scripts = ''
  for (const { 1: tag, 2: inTag, 3: fence, 4: inFence, index } of markup.matchAll(SCRIPT_BLOCK)) {
    if (tag && OTHER_TYPE.test(tag)) continue
    // On a line of its own, as the last script may end in a comment.
    scripts = `${scripts}\n;`.padEnd(index + (tag ?? fence).length) + (inTag ?? inFence)
  }
  return scripts
}
