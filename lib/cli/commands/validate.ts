// `validate`: whether speedscope will open each input and show it right.

import { basename } from 'node:path'
import { InputError } from '../../files/input-error.js'
import { describeFinding, type Finding } from '../../files/speedscope/findings.js'
import { validate } from '../../files/speedscope/validate.js'
import { printable } from '../../views/terminal-text.js'
import { counted } from '../../views/numbers.js'
import { complain, EXIT_FAILURE, EXIT_FINDING, paint, print } from '../io/console.js'
import { findInputs, type Input } from '../io/find-inputs.js'
import { isBystander, noProfilesIn } from '../io/load.js'
import { printLargeJson } from '../io/print-json.js'
import { displayName, readJson } from '../io/read-json.js'
import { STANDARD_STREAM } from '../../node/output/check-output.js'

interface Options {
  strict?: boolean
  json?: boolean
}

interface Result {
  file: string
  valid: boolean
  findings: Finding[]
}

export async function run(patterns: string[], options: Options): Promise<number> {
  const results: Result[] = []
  let hasUnreadable = false
  for (const input of await findInputs(patterns)) {
    try {
      const findings = await examine(input)
      if (!findings) continue
      if (options.strict) for (const finding of findings) finding.severity = 'error'
      const valid = findings.every(({ severity }) => severity !== 'error')
      results.push({ file: displayName(input.path), valid, findings })
    } catch (error) {
      complain((error as Error).message)
      hasUnreadable = true
    }
  }
  if (results.length === 0 && !hasUnreadable) throw noProfilesIn(patterns)
  if (options.json) await printLargeJson({ version: 1, files: results })
  else results.forEach(printResult)
  if (hasUnreadable) return EXIT_FAILURE
  return results.every(({ valid }) => valid) ? 0 : EXIT_FINDING
}

async function examine(input: Input): Promise<Finding[] | null> {
  try {
    const json = await readJson(input.path)
    if (isBystander(input, json)) return null
    const fileName = input.path === STANDARD_STREAM ? undefined : basename(input.path)
    return validate(json, fileName)
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    return [{ severity: 'error', message: error.message, count: 1 }]
  }
}

function printResult({ file, valid, findings }: Result): void {
  const name = printable(file)
  for (const finding of findings) {
    const severity = paint(finding.severity, finding.severity === 'error' ? 'red' : 'yellow')
    print(`${name}: ${severity}: ${printable(describeFinding(finding))}`)
  }
  const warnings = findings.length > 0 ? `, with ${counted(findings.length, 'warning')}` : ''
  if (valid) print(`${name}: ${paint('ok', 'green')}${warnings}`)
}
