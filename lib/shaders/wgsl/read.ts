// Reads one entry point of a WGSL module.

import * as wesl from 'wesl/core'
import type { FrameShader } from '../../model/edits.js'
import { lineAt, type Program, reachedFrom, UnreadShader } from '../program.js'
import { WgslBuilder } from './builder.js'
import { wgslLanguage } from './language.js'

export function readWgsl(
  { source: text, stage }: Omit<FrameShader, 'keys'>,
  entryPoint: string,
): Program {
  const tree = wesl.parseSrcModule({ src: text, modulePath: 'package::main', debugFilePath: '' })
  const error = wesl.firstError(tree.diagnostics)
  if (error)
    throw new UnreadShader(
      `line ${lineAt(text, error.start)} of its compiled text couldn't be parsed`,
    )
  const { bindings } = wesl.bindIdents({
    rootAst: tree,
    resolver: new wesl.RecordResolver({}),
    accumulateUnbound: true,
  })
  const nodes = wesl.declsOfKind(tree.moduleElem, 'fn')
  const node = nodes.find(({ name }) => name.ident.originalName === entryPoint)
  if (!node) throw new UnreadShader('its entry point was not found')
  const entry = new WgslBuilder(text, { bindings }).functionOf(node)
  const language = wgslLanguage(text, node)
  const functions = reachedFrom(entry)
  const others = nodes.filter(({ name }) => !functions.some(({ nameAt }) => nameAt === name.start))
  const otherCode = others.map(({ body }) => text.slice(body.start, body.end)).join('')
  return { text, stage, language, entry, functions, expansions: [], otherCode }
}
