import { printable } from '../../formats/terminal-text.js'

export const EXIT_FINDING = 1
export const EXIT_FAILURE = 2

const COLOURS = { red: 31, green: 32, yellow: 33 }

export function paint(
  text: string,
  colour: keyof typeof COLOURS,
  stream: NodeJS.WriteStream = process.stdout,
): string {
  return stream.isTTY && !process.env.NO_COLOR ? `\x1b[${COLOURS[colour]}m${text}\x1b[39m` : text
}

/** Prints a result. Names in it must already be printable. */
export function print(text: string): void {
  process.stdout.write(`${text}\n`)
}

/** JSON leaves C1 controls and direction marks bare; as escapes they parse to the same values. */
export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2).replace(/[\u007f-\uffff]+/g, printable))
}

export function inform(message: string): void {
  tell(`${printable(message)}\n`)
}

export function warn(message: string): void {
  tell(`${paint('warning', 'yellow', process.stderr)}: ${printable(message)}\n`)
}

export function complain(message: string): void {
  tell(`${paint('error', 'red', process.stderr)}: ${printable(message)}\n`)
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`
}

let hasProgressLine = false

/** Keeps one line up to date, on a terminal only. Empty text removes it. */
export function showProgress(text: string): void {
  const { stderr } = process
  if (!stderr.isTTY || (!text && !hasProgressLine)) return
  stderr.cursorTo(0)
  stderr.write(printable(text).slice(0, (stderr.columns || 80) - 1))
  stderr.clearLine(1)
  hasProgressLine = text !== ''
}

function tell(line: string): void {
  showProgress('')
  process.stderr.write(line)
}
