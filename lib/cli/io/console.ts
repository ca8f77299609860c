// What commands say: results on stdout, and everything else on stderr.

import { existsSync } from 'node:fs'
import picocolors from 'picocolors'
import { formatWhole } from '../../views/numbers.js'
import { printable } from '../../views/terminal-text.js'
import { cleanMessage } from '../../model/addresses.js'
import { printableJson } from './print-json.js'
import { writeStdout } from './stdout.js'

export const EXIT_FINDING = 1
export const EXIT_FAILURE = 2

const COLOURS = picocolors.createColors(true)

export function paint(
  text: string,
  colour: 'red' | 'green' | 'yellow',
  stream: NodeJS.WriteStream = process.stdout,
): string {
  return stream.isTTY && stream.hasColors() ? COLOURS[colour](text) : text
}

/** Prints a result. Names in it must already be printable. */
export function print(text: string): void {
  writeStdout(`${text}\n`)
}

export function printJson(value: unknown): void {
  print(printableJson(value))
}

export function inform(message: string): void {
  writeLine(`${shown(message)}\n`)
}

export function warn(message: string): void {
  writeLine(`${paint('warning', 'yellow', process.stderr)}: ${shown(message)}\n`)
}

export function complain(message: string): void {
  writeLine(`${paint('error', 'red', process.stderr)}: ${shown(message)}\n`)
}

export function counted(count: number, noun: string): string {
  return `${formatWhole(count)} ${noun}${count === 1 ? '' : 's'}`
}

let hasProgressLine = false

/** Keeps one line up to date, on a terminal only. Empty text removes it. */
export function showProgress(text: string): void {
  const { stderr } = process
  if (!stderr.isTTY || (!text && !hasProgressLine)) return
  stderr.cursorTo(0)
  stderr.write(shown(text).slice(0, (stderr.columns || 80) - 1))
  stderr.clearLine(1)
  hasProgressLine = text !== ''
}

/** Messages end up in CI logs. The path of a file on this machine is no address, and is needed whole. */
function shown(message: string): string {
  return printable(cleanMessage(message, existsSync))
}

function writeLine(line: string): void {
  showProgress('')
  process.stderr.write(line)
}
