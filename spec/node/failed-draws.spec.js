// From the browser's messages to reasons, and from a saved file to the finding in each view.
import { readFileSync } from 'node:fs'
import { toLoggedError } from '../../lib/session/failed-draws/logged-errors.js'
import { reasonFor, unclaimedDraws } from '../../lib/session/failed-draws/reasons.js'
import { ROOT, useFolder } from '../support/cli.js'

const logOf = (...texts) => texts.map((text) => toLoggedError({ source: 'rendering', text }))
const fromGpu = (call, reason) => `[.WebGL-0x1] GL_INVALID_OPERATION: gl${call}: ${reason}.`
const FEEDBACK = 'Feedback loop formed between Framebuffer and active Texture'
const MISMATCH = 'Mismatch between texture format and sampler type'
const TOO_SMALL = 'Vertex buffer is not big enough for the draw call'
const failure = (call, kind) => ({
  call,
  error: 'INVALID_OPERATION',
  diagnosis: kind && { kind, words: `our ${kind}` },
})
const reasonsOf = (all, log) => all.map((each) => reasonFor(each, all, log))

describe('a reason', () => {
  test('goes to the draw that it is about', () => {
    const log = logOf(
      'WebGL: INVALID_OPERATION: uniform1f: location is not from the associated program',
      fromGpu('DrawElements', MISMATCH),
      fromGpu('DrawElements', FEEDBACK),
      fromGpu('MultiDrawArraysANGLE', TOO_SMALL),
    )
    const all = [
      failure('drawElements', 'feedback'),
      failure('drawElements'),
      failure('multiDrawArraysWEBGL'),
    ]
    expect(reasonsOf(all, log)).toEqual([FEEDBACK, MISMATCH, TOO_SMALL])
    expect(unclaimedDraws(all, log)).toEqual([])
    expect(unclaimedDraws(all.slice(0, 1), log).map(([{ reason }]) => reason)).toEqual([
      MISMATCH,
      TOO_SMALL,
    ])
  })

  test('says so if it may be that of another draw', () => {
    const twins = [failure('drawArrays'), failure('drawArrays')]
    const log = logOf(fromGpu('DrawArrays', MISMATCH), fromGpu('DrawArrays', TOO_SMALL))
    expect(reasonsOf(twins, log)[0]).toBe(`probably ${MISMATCH}, or ${TOO_SMALL}`)
  })

  test('is our own, or none, if the console has none', () => {
    const all = [failure('drawArrays', 'attribute'), failure('drawElements')]
    expect(reasonsOf(all, [])).toEqual(['our attribute', null])
  })
})

describe('in a saved file', () => {
  const folder = useFolder()
  const stack = [{ file: 'app.js', line: 7, column: 3, function: null }]
  const failed = (name, count) => ({
    ...{ path: ['frame', 'canvas', name], call: 'drawArrays', error: 'INVALID_OPERATION' },
    ...{ reason: FEEDBACK, count, frames: 10, failedFrames: 10, stack },
  })
  function report(failedDraws, ...options) {
    const file = JSON.parse(readFileSync(`${ROOT}/spec/fixtures/v1-why.speedscope.json`))
    file.profiles[0].webglProfiler.failedDraws = failedDraws
    return folder.run(['report', folder.write('in.json', file), ...options]).stdout
  }

  test('those of one line and reason are one finding, ahead of any saving', () => {
    const [{ findings }] = JSON.parse(
      report([failed('Mist', 10), failed('Ocean', 20)], '--json'),
    ).recordings
    expect(findings.filter(({ kind }) => kind === 'failed-draws')).toEqual([findings[0]])
    expect(findings[0]).toMatchObject({
      ...{ subject: 'Ocean', when: 'every frame', ms: null, stack },
      message: `WebGL rejects 3 draws of "canvas > Ocean" and "canvas > Mist" in every frame: ${FEEDBACK} (INVALID_OPERATION)`,
    })
  })

  test('a damaged one is left out with a note, and the text has the others', () => {
    const text = report([{ count: 'many' }, { ...failed('Mist', 2), failedFrames: 2 }]).replace(
      /\s+/g,
      ' ',
    )
    expect(text).toMatch(
      /failed WebGL rejects 2 draws of "canvas > Mist" in 2 of 10 frames: Feedback.* at app.js:7/,
    )
    expect(text).toContain('failed draws were damaged')
  })
})
