// Turns the <page> of a command into an address, serving its folder if it is a file.

import { existsSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import { fileURLToPath } from 'node:url'
import { serveFolder } from '../serve-folder.js'
import { shareablePath } from '../shareable-name.js'

export interface LocatedPage {
  url: string
  title: string
  close?: () => void
  /** For a file that its server lacks: the folder above that has it. */
  rootFor?(url: string): string | undefined
}

/** `root` is the folder to serve in place of the page's own. */
export async function locatePage(target: string, root?: string): Promise<LocatedPage> {
  if (/^https?:\/\//i.test(target)) return remotePage(target, target, root)
  const { name, query, path } = asLocal(target)
  if (existsSync(path)) {
    const segments = root === undefined ? [basename(path)] : segmentsBelow(root, path)
    const { origin, close } = await serveFolder(root ?? dirname(path), {}, { isIsolated: true })
    const url = `${origin}/${segments.map(encodeURIComponent).join('/')}${query}`
    const rootFor = (wanted: string) =>
      wanted.startsWith(`${origin}/`)
        ? folderAbove(resolve(root ?? dirname(path)), new URL(wanted).pathname)
        : undefined
    return { url, title: shareablePath(path) + query, close, rootFor }
  }
  if (/^[\w.-]+:\d+(\/|$)/.test(target)) return remotePage(`http://${target}`, target, root)
  if (/^(?!file:)[a-z]{2,}:/i.test(target))
    throw new Error('a page must be a file, or have an address with http:// or https://')
  const isBelowRoot = root !== undefined && existsSync(join(root, name))
  const advice = isBelowRoot
    ? `Give the page's path from here, not from --root: ${join(root, name)}`
    : 'To record a site, give its address with http:// or https://'
  throw new Error(`${path}: no such file. ${advice}`)
}

/** The file that `target` would be, if it is no web address. */
export function pageFileOf(target: string): string | undefined {
  return /^https?:\/\//i.test(target) ? undefined : relative('.', asLocal(target).path)
}

/** For a page in a copy of an app: the folder that stands where `root` does for the `original`. Failing that, `root`. */
export function rootOfCopy(copy: string, original: string, root?: string): string | undefined {
  const [copyPath, originalPath] = [copy, original].map(pageFileOf)
  if (root === undefined || !copyPath || !originalPath) return root
  const ending = sep + relative(root, originalPath)
  return resolve(copyPath).endsWith(ending)
    ? resolve(copyPath).slice(0, -ending.length) || sep
    : root
}

function folderAbove(folder: string, path: string): string | undefined {
  const parent = dirname(folder)
  if (parent === folder) return undefined
  return existsSync(join(parent, path)) ? parent : folderAbove(parent, path)
}

function asLocal(target: string): { name: string; query: string; path: string } {
  const [, name, query = ''] = existsSync(target)
    ? [target, target]
    : /^([^?#]*)(.*)$/s.exec(target)!
  const path = resolve(name.startsWith('file:') ? fileURLToPath(name) : name)
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory()
  return { name, query, path: isFolder ? join(path, 'index.html') : path }
}

function remotePage(url: string, title: string, root: string | undefined): LocatedPage {
  if (root === undefined) return { url, title }
  throw new Error('--root is for a local file. A page that is given by its address has a server')
}

/** The page's path below `root`. Throws if the server would refuse it. */
function segmentsBelow(root: string, page: string): string[] {
  if (root === '') throw new Error('--root must name a folder')
  if (!existsSync(root)) throw new Error(`--root ${root}: no such folder`)
  if (!statSync(root).isDirectory()) throw new Error(`--root ${root}: it is not a folder`)
  const realRoot = realpathSync(root)
  // Either may have been named through a link, as /tmp is on macOS.
  const segments =
    below(resolve(root), page) ?? below(realRoot, join(realpathSync(dirname(page)), basename(page)))
  if (!segments) throw new Error(`--root ${root}: the page ${page} is not inside that folder`)
  if (!below(realRoot, realpathSync(page))) {
    throw new Error(`--root ${root}: the page ${page} is a link to a file outside that folder`)
  }
  const hidden = segments.find((segment) => segment.startsWith('.'))
  if (hidden) {
    throw new Error(
      `--root ${root}: names that begin with a dot are not served, and the page's path has ${hidden}`,
    )
  }
  return segments
}

function below(folder: string, path: string): string[] | null {
  const rest = relative(folder, path)
  const segments = rest.split(sep)
  return isAbsolute(rest) || segments[0] === '..' ? null : segments
}
