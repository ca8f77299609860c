// What commands say: results on stdout, and everything else on stderr.

import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import picocolors from 'picocolors'
import { printable } from '../../views/terminal-text.js'
import { cleanMessage } from '../../model/addresses.js'
import { printableJson } from './print-json.js'
import { writeStdout } from './stdout.js'

export const EXIT_FINDING = 1
export const EXIT_FAILURE = 2

/** It has a query, a fragment, a scheme or a host. */
const ADDRESS = /[?#;]|^[^/\\]{2,}:|^(\/\/|localhost\/|[\w-]+\.[\w.-]+\/)/
const FILE_PATH = /^\.{0,2}[/\\]|\.\w+$/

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
  return printable(cleanMessage(message, (path) => existsSync(path) || isFileArgument(path)))
}

/** Also one that is mistyped, and so doesn't exist. A message gives a path with spaces word by word. */
function isFileArgument(word: string): boolean {
  return process.argv
    .map((argument) => argument.replace(/^--[\w-]+=/, ''))
    .filter((argument) => !ADDRESS.test(argument) && FILE_PATH.test(argument))
    .flatMap((path) => `${path} ${resolve(path)}`.split(' '))
    .includes(word.replace(/^["'(]/, ''))
}

function writeLine(line: string): void {
  showProgress('')
  process.stderr.write(line)
}
