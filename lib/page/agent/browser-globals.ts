// The build puts these in place of the agent's globals. They are taken before any of the page's
// script has run, so the agent keeps true time when the page's is held back or made up.

// Until its script has begun, a Chromium worker has none of them unless its class has been asked for.
Reflect.get(globalThis, 'WorkerGlobalScope')

// Playwright's made-up clock may have come first, and keeps the browser's own here.
const real: typeof globalThis = Reflect.get(globalThis, '__pwClock')?.builtins ?? globalThis
const clock = real.performance

export const performance = { now: clock.now.bind(clock), timeOrigin: clock.timeOrigin }
export const setTimeout = real.setTimeout.bind(globalThis)
export const setInterval = real.setInterval.bind(globalThis)
export const clearTimeout = real.clearTimeout.bind(globalThis)
export const clearInterval = real.clearInterval.bind(globalThis)

/** Under another name, as the agent wraps the global. A shared worker has none. */
export const requestBrowserFrame = real.requestAnimationFrame?.bind(globalThis)

const { random } = globalThis.Math
export { random as 'Math.random' }
