// Tells whether a page is as it was. Both functions are for `page.evaluate`.

/** Notes each global, each method and accessor of the globals' classes and of `engine`, and the window. */
export function rememberPage() {
  const read = () => {
    const found = new Map()
    const add = (label, owner) => {
      for (const key of Reflect.ownKeys(owner ?? {})) {
        const { value, get, set } = Object.getOwnPropertyDescriptor(owner, key)
        const isNoted = owner === window || typeof value === 'function' || get
        if (isNoted) found.set(`${label}.${String(key)}`, set ?? get ?? value)
        if (owner === window && typeof value === 'function') add(key, value.prototype)
      }
    }
    add('window', window)
    add('gl', window.gl)
    add('engine', window.engine)
    add('Error', Error)
    found.set('stacks', Error.stackTraceLimit)
    found.set('document', performance.timeOrigin)
    found.set('size', `${innerWidth} ${innerHeight} ${devicePixelRatio}`)
    found.set('focus', `${document.hasFocus()} ${document.visibilityState}`)
    return found
  }
  const events = []
  for (const type of ['blur', 'focus', 'resize', 'visibilitychange', 'error']) {
    addEventListener(type, () => events.push(type), true)
  }
  const before = read()
  document.listChanges = () => {
    const after = read()
    const keys = new Set([...before.keys(), ...after.keys()])
    return [...events, ...[...keys].filter((key) => !Object.is(before.get(key), after.get(key)))]
  }
}

export function listChanges() {
  return document.listChanges()
}
