import { InvalidArgumentError } from 'commander'

export const HTML_OPTION = [
  '--html <file>',
  'also write the report as one page that needs nothing else',
  pageName,
] as const

/** Taken for a flag with no value, it would swallow the first profile's name, and overwrite that. */
function pageName(text: string): string {
  if (text !== '' && text !== '-' && !/\.json(\.gz)?$/i.test(text)) return text
  throw new InvalidArgumentError('It must name the page to write, such as report.html.')
}
