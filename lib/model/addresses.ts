// Makes addresses fit to be shared, alone or within a name or a message. An address keeps no
// credentials, no parameter's value, no fragment, no opaque step of its path and no local folder.
// No list of secret names could be complete, so all of this goes by form. Cleaning twice changes nothing.

const GONE = '…'
const MIN_OPAQUE_CHARACTERS = 16
const MAX_MARKS_IN_WORD = 16
const MAX_FILE_CHARACTERS = 80
/** Of a file's opaque name: enough to find the file by, and too few to be of use as a key. */
const HINT_CHARACTERS = 4
/** Of a text's characters, the share in plain words above which it is a name, and below which a key. */
const WORD_SHARE = { ofName: 0.625, ofKey: 0.35 }
const UUID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/i
const TERMS = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g
/** Longer than any word, date or size. */
const LONG_TERM = /[a-z]{24}|[A-Z]{16}|[\da-f]{16}|[a-zA-Z]\d{9}|\d{9}[a-zA-Z]/
const LONG_RUN = /[a-z\d]{20,}|[A-Z\d]{20,}|[a-zA-Z\d]{28,}/g
const RARE_PAIR =
  /q(?=[^u])|[jvz](?=[^aeiouy])|x(?=[^aeiouyptc])|[^aeiouns](?=[jqxz])|[bcfghkmpw](?=[vw])|[bfghmpw](?=k)|[cfhkpw](?=[bg])|[fkwy](?=[cdhp])|u(?=[uwhjq])|[iy](?=[iyhjw])/gi
/** In any language, as in `sciezka_krzywa_01`. */
const SPACED_WORDS = /^[A-Z]?[a-z]{2,15}(?:[_-](?:[A-Z]?[a-z]{1,15}|\d{1,4}|[a-z]?\d[a-z]))+$/
/** As bundlers name their output. The page gives these to anyone, and they distinguish one build from another. */
const HASHED_SCRIPT =
  /^(?:(?:[\w~-]{1,40}[.-]){1,4}[\da-f]{16,32}|[\da-f]{16,20})(?:\.[a-z]+)?\.(?:[cm]?js|wasm)$/
const WORD_BEFORE_HASH = /^(?![a-f]{8})[a-z]{3,15}[-_](?=.{16})/

/** Nearly all names have none of these, and are done with. */
const ADDRESS_MARK = /[/\\?#&;:]|\.[a-z]/i
const SCHEME = /(?:https?|wss?|ftp|file|\b[a-z][a-z\d+.-]{0,30}):\/\//i
const BROWSER_PAGE = /^\W?(chrome|edge):\/\/flags/
const CREDENTIALS =
  /(\/\/)(?:[^/?#\s]*|[^/:\s]*:(?!\d+[/?#])\S*)@|[\w.%-]{1,99}:[^/\s@]{1,999}@(?=[\w.-]+[:/])/g
/** Base64 has no spaces. Other data may, so it takes the rest of the line. */
const CONTENT =
  /(data):(?:[a-z]+\/[\w+.-]+)?(?:(?:;[\w=-]+)*;base64,[\w+/=%-]*|(?:;[\w=-]+)*,.*|;\S*)|(blob):(?:[a-z-]+:\/\/|null\/)[^\s"')]*/gi
/** A word. A query's value may have a space in it. */
const WORD = /\S+(?: [^\s?/]*&[\w-]+=\S*)*/g
/** A query, up to its last parameter's value. */
const QUERY = /\?[^\s?=]*=[^?\n]*&[\w.%-]+=/g
/** What follows an address in a sentence or a stack. */
const CLOSING = /(?::\d+:\d+)?[)\]}>"'`.,:;]{0,4}$/
const FILE_ENDING = /\.[a-z][a-z\d]{1,5}$/i
const ASSET_ENDING =
  /\.(?:png|jpe?g|webp|avif|gif|svg|bmp|tga|tiff?|ktx2?|basis|dds|hdr|exr|env|mp4|webm|gl(?:b|tf|sl)|wgsl|frag|vert|fbx|obj|bin|json|html?|php|aspx?|[cm]?[jt]sx?|wasm)$/i
const DISK_ROOT =
  /^(?:[a-z]:|home|users|root|tmp|var|private|mnt|media|opt|srv|usr|volumes|work|workspaces?|builds)\//i
/** To the last folder of a file on a disk. Folders may have spaces. */
const LOCAL_FOLDERS =
  /(?:file:\/\/|(?:https?:\/\/[^/\s]*)?\/@fs\/|\b[a-z]:(?=\\|\/[^/\s])|\\\\\w)(?:[^\\/:?#"'\n]{0,255}[\\/])*/gi
/** A path from the root or from home, within a sentence. A folder's name may be a few words. */
const ROOTED_PATH =
  /(?<![\w/.…-])(?:~|(?:\.\.\/)*\.\.)?\/(?:[^\s/:?#"']+(?: (?<![.,][^\s/]{0,40} )[^\s/:?#"']+){0,3}\/)+([^\s/:?#"']*)/g
/** What is compiled to WebAssembly, and is never served. */
const NATIVE_SOURCE = /\.(?:rs|[ch](?:pp|xx)?|cc|cs|go|zig)\b/
/** Also one in several parts, such as a JSON Web Token, or base64 with its slashes. */
const TOKEN = /[\w+~/-](?:[\w+~/-]|\.(?=\w)){15,}=*/g
/** Where we, or an engine, go on after a name: `name (kind)`, `name #2`, `name, other`, `name … other`. */
const NAME_JOINT = /( \(| #(?=\d+\b)|, | … )/

/** For a note or a title that is saved. */
export function cleanText(text: string): string {
  return ADDRESS_MARK.test(text) ? cleanMessage(text.replace(LOCAL_FOLDERS, ''), () => false) : text
}

/** For what the page or the browser wrote, such as an error, where a key or a folder may stand in no address. */
export function cleanPageText(text: string): string {
  const withoutKeys = withoutEmbedded(text)
    .replace(LOCAL_FOLDERS, '')
    .replace(ROOTED_PATH, withoutLocalFolders)
    .replace(TOKEN, (token) => (isBareKey(token) ? GONE : token))
  return cleanText(withoutKeys)
}

/** For the user's own terminal, where local folders stay, and whole paths that `isOwnFile`. Hosts and parameters' names stay too. */
export function cleanMessage(text: string, isOwnFile: (path: string) => boolean): string {
  return withoutEmbedded(text).replace(WORD, (word) => {
    const { path, rest, closing } = partsOf(word)
    const cleaned = cleanPath(path) + cleanRest(rest) + closing
    return cleaned === word || isOwnFile(path + rest) || BROWSER_PAGE.test(word) ? word : cleaned
  })
}

/** For what a scope or a resource is called. An address leaves only its path, since the rest differs between runs. */
export function cleanName(name: string): string {
  if (!ADDRESS_MARK.test(name)) return name
  const phrases = withoutEmbedded(name.replace(LOCAL_FOLDERS, '')).split(NAME_JOINT)
  return phrases.map(cleanPhrase).join('') || GONE
}

/** For a name that has to be cut, which could leave a secret too short to be noticed. */
export function cutName(name: string, maxCharacters: number): string {
  return name.length > maxCharacters ? cleanName(name).slice(0, maxCharacters) : name
}

/** For the steps of what is known to be a path. */
export function cleanSteps(path: string): string {
  return path.replace(/[^/\\]+/g, (step, at) => cleanStep(step, at + step.length === path.length))
}

/** Code may look like an address, so only comments and the directives that hold a name or a file are changed. */
export function cleanShader(source: string): string {
  return source.replace(
    /(#[ \t]*(?:line|pragma|include|define[ \t]+SHADER_\w+)\b)(.*)|\/\/.*|\/\*[^]*?(?:\*\/|$)/g,
    (comment, directive?: string, named?: string) =>
      directive
        ? directive + cleanName(named!)
        : comment.replace(/\w.*?(?=\*\/|$)/gm, cleanComment),
  )
}

/** The last `steps` of an address's path, as a name that `cleanName` will know for a path. */
export function fileOf(address: unknown, steps: number = 1): string | undefined {
  if (typeof address !== 'string' || /^(data|blob):/.test(address)) return undefined
  const path = address.replace(/[?#;].*/s, '').replace(/^([a-z]+:)?\/\/[^/]*/i, '')
  const all = path.split(/[/\\]/).filter((step) => !/^\.*$/.test(step))
  const file = all.slice(-steps).join('/')
  const end = file.slice(-MAX_FILE_CHARACTERS)
  return cleanSteps(file) === file ? end || undefined : `/${end}`
}

/** For a label that an engine fills in with a whole address, unless the user gave another. */
export function fileOfLabel(label: string | undefined): string | undefined {
  return /^(\/|\w+:\/\/|data:|blob:)/.test(label ?? '') ? fileOf(label) : label || undefined
}

/** Whether a path with no leading slash looks as if it began at the root of a disk. */
export function isLocalPath(path: string): boolean {
  return DISK_ROOT.test(path)
}

/** Whether it reads as a key or an id, and not as words that someone wrote. */
export function isOpaque(text: string): boolean {
  if (text.length < MIN_OPAQUE_CHARACTERS) return false
  if (UUID.test(text) || LONG_TERM.test(text)) return true
  if (readsAsWords(text)) return false
  if (text.match(/[a-z\d]{16,}/gi)?.some(isJumble)) return true
  if (
    text
      .match(LONG_RUN)
      ?.some((run) => /\d[^x]*[a-z]|[a-z]\d{5}/i.test(run.replace(/\d+x\d+/g, '')))
  )
    return true
  return oddities(text) >= Math.min(text.length / 7, 6) + 1
}

function readsAsWords(text: string): boolean {
  if (SPACED_WORDS.test(text) && text.match(/[a-z]{4,}/gi)?.every(isPronounceable)) return true
  const terms = text.match(TERMS) ?? []
  const numbers = terms.filter((term) => /\d/.test(term))
  const isNumbered = numbers.length > 1 || numbers[0]?.length > 4
  return !isNumbered && /[A-Z]/.test(text) && wordShare(text) >= WORD_SHARE.ofName
}

function isPronounceable(word: string): boolean {
  return word.replace(/[^aeiouy]/gi, '').length >= word.length / 4
}

/** The share of its characters that are in plain words. */
function wordShare(text: string): number {
  const words = (text.match(/[A-Z]?[a-z]+/g) ?? []).filter(
    (term) => term.length > 2 && isPronounceable(term) && !term.replace(/yp/, 'y').match(RARE_PAIR),
  )
  return words.join('').length / text.length
}

/** Short terms in both cases, with hardly a word among them. */
function isJumble(run: string): boolean {
  const isMixed = /[a-z]/.test(run) && /[A-Z]/.test(run)
  return isMixed && run.match(TERMS)!.length >= run.length / 3 && wordShare(run) < WORD_SHARE.ofKey
}

/** Pairs of letters that words seldom have, and joints between terms of which neither is a word. */
function oddities(text: string): number {
  let count = 0
  for (const run of text.replace(/\d+(x\d+)+/g, '0').split(/[^a-z\d]+/i)) {
    let followsWord = true
    for (const term of run.match(TERMS) ?? []) {
      const rarePairs = term.length > 2 ? (term.match(RARE_PAIR)?.length ?? 0) : 0
      const isWord =
        rarePairs === 0 && /^[A-Za-z][a-z]{2}|^[A-Z]{5}/.test(term) && /[aeiouy]/i.test(term)
      count += rarePairs * 1.5 + Number(!isWord && !followsWord)
      followsWord = isWord
    }
  }
  return count
}

/** Takes out what no one word holds whole. */
function withoutEmbedded(text: string): string {
  return text
    .replace(CONTENT, (_, data, blob) => `${data ?? blob}:${GONE}`)
    .replace(CREDENTIALS, '$1')
    .replace(QUERY, (query) => query.replaceAll(' ', '+'))
}

function withoutLocalFolders(path: string, lastStep: string): string {
  const fromRoot = path.replace(/^[./]+/, '')
  if (path[0] !== '~' && !isLocalPath(fromRoot) && !NATIVE_SOURCE.test(lastStep)) return path
  // A home folder is named after its user.
  return /^(home|users)\/[^/]*$/i.test(fromRoot) ? GONE : lastStep || GONE
}

/** An address or a file is not, as it loses only its opaque steps. */
function isBareKey(token: string): boolean {
  if (/^\/\/|^\/[a-z]+\//.test(token) || ASSET_ENDING.test(token)) return false
  const isBase64 = /^[a-z\d+/]{32,}=*$/i.test(token)
  return token.split(/[./]/).some(isOpaque) || (isBase64 && isJumble(token.replace(/\W/g, '')))
}

/** `rest` is an address's query and fragment. It is empty where `?` or `#` is just a part of the word. */
function partsOf(word: string): { path: string; rest: string; closing: string } {
  const closing = CLOSING.exec(word.slice(-30))![0]
  const body = word.slice(0, word.length - closing.length)
  let marks = 0
  for (const { 0: mark, index } of body.matchAll(/[?#]|;(?=[\w.-]+=)/g)) {
    if (++marks > MAX_MARKS_IN_WORD) break
    const [path, rest] = [body.slice(0, index), body.slice(index)]
    if (isRest(path, mark, rest.slice(1))) return { path, rest, closing }
  }
  return { path: body, rest: '', closing }
}

function isRest(path: string, mark: string, after: string): boolean {
  if (after === '') return false
  if (SCHEME.test(path) || ASSET_ENDING.test(path)) return true
  const hasValue = /^[^=]*[\w\]]=[^=]/.test(after)
  if (mark === '?') {
    const isPath = path.includes('/') || FILE_ENDING.test(path)
    return hasValue || isOpaque(after) || (isPath && /^\w[\w%+.=&-]{3,}$/.test(after))
  }
  if (mark === '#' && hasValue) return /\w$/.test(path)
  return path.includes('/') && (hasValue || isOpaque(after))
}

function cleanPath(path: string): string {
  const scheme = SCHEME.exec(path)
  if (!scheme) {
    // A slash may also join words, or divide numbers.
    const isPath = path.includes('/')
      ? path[0] === '/' ||
        FILE_ENDING.test(path) ||
        path
          .replace(/\d\.\d+/g, '')
          .split('/')
          .some(isOpaque)
      : ASSET_ENDING.test(path.replace(/%(3F|23).*/is, ''))
    return isPath ? cleanSteps(path) : path
  }
  const start = scheme.index + scheme[0].length
  const [host] = /^[^/]*/.exec(path.slice(start))!
  return path.slice(0, start) + host + cleanSteps(path.slice(start + host.length))
}

function cleanStep(step: string, isLast: boolean): string {
  if (HASHED_SCRIPT.test(step.replace(/^.*["'(]/, ''))) return step
  // An address within an address, or parameters that are written as a step.
  const [, name, value] = /^(.*?)(%3F|%23|%40|=.|$)/is.exec(step)!
  const isFolder = !step.includes('.')
  const isFile = isLast && ASSET_ENDING.test(name)
  const stretches = name.replace(/[\w+~-]{16,}/g, (stretch, at: number) => {
    const isKey = isOpaque(stretch) && !isWithShortHash(stretch)
    if (!isKey && !(isFolder && hasSerial(stretch))) return stretch
    const hint = isFile && at === name.search(/[\w+~-]/) ? stretch.slice(0, HINT_CHARACTERS) : ''
    return (WORD_BEFORE_HASH.exec(stretch)?.[0] ?? hint) + GONE
  })
  return stretches + (value[0] === '=' ? `=${GONE}` : value && GONE)
}

/** A folder's name is less of a loss than a file's, so it goes on less evidence. */
function hasSerial(stretch: string): boolean {
  return (
    stretch.length >= 20 && /\d{5}|^(?=\D*\d)[a-z\d]+$/i.test(stretch) && !readsAsWords(stretch)
  )
}

/** As in Vite's `OrbitControls-B3xK9aQz`. */
function isWithShortHash(stretch: string): boolean {
  const words = /^(.{0,50}[a-z]{3}.{0,10})-[\w-]{8}$/.exec(stretch)?.[1]
  return words !== undefined && !isOpaque(words) && oddities(words) < 2
}

function cleanRest(rest: string): string {
  const [, query, fragment] = /^([^#]*)(.*)/s.exec(rest)!
  const parameters = query.replace(/([?&;])([^&]*)/g, (_, mark: string, parameter: string) => {
    const [, name, value] = /^([^=]*)(.*)/s.exec(parameter)!
    // One with no value may be a key itself, and base64 ends in `=`.
    const isName = /^=[^=]/.test(value)
      ? /^[\w.%[\]$-]{1,40}$/.test(name) && !isOpaque(name)
      : /^[a-z]{1,15}([-_A-Z][a-z]{2,15}){0,2}$/.test(name) && oddities(name) < 2
    return mark + (isName ? name + (value && `=${GONE}`) : GONE)
  })
  return parameters + (fragment && `#${GONE}`)
}

/** In a name, a query takes the words after it too, up to a closing bracket. */
function cleanPhrase(phrase: string): string {
  let cleaned = ''
  for (const [, word, space] of phrase.matchAll(/(\S*)(\s*)/g)) {
    const { path, rest, closing } = partsOf(word)
    cleaned += pathAsName(path)
    if (rest && !/[)"]/.test(closing)) return cleaned + /[)\]"']*$/.exec(phrase.slice(-4))![0]
    cleaned += closing + space
  }
  return cleaned
}

function pathAsName(path: string): string {
  const scheme = SCHEME.exec(path)
  if (!scheme) {
    const [, opening, bare] = /^(["'(]*)(.*)/s.exec(path)!
    if (isLocalFile(bare)) return opening + cleanSteps(bare.slice(bare.lastIndexOf('/') + 1))
    const cleaned = cleanPath(bare)
    return opening + (cleaned === bare ? bare : cleaned.replace(/^\//, ''))
  }
  const before = path.slice(0, scheme.index)
  const [, host, steps] = /^([^/:]*)[^/]*\/*(.*)/s.exec(
    path.slice(scheme.index + scheme[0].length),
  )!
  // An engine that builds an address into a label may have cut it anywhere.
  const isCut = /\w$/.test(before) && !/\.[a-z][^/]*$/i.test(steps)
  const kept = isCut ? steps.replace(/[^/]*$/, GONE) : steps || host
  return before + cleanSteps(kept.replace(/:\/\//g, '/'))
}

function isLocalFile(path: string): boolean {
  return path[0] === '/' && isLocalPath(path.slice(1)) && FILE_ENDING.test(path)
}

/** Bundlers note where each included file came from. */
function cleanComment(comment: string): string {
  return cleanText(comment).replace(/\/?\b(?:home|Users)\/\S{1,300}\/(?=[^/\s]+\.\w)/g, '')
}
