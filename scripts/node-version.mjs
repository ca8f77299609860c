// The set-up's check of Node, which comes before `semver` is installed.

/** For a range such as `^20.19.0 || >=24.0.0`. */
export function admits(range, version) {
  const [major, minor] = version.split('.').map(Number)
  return range.split(' || ').some((part) => {
    const [, sign, leastMajor, leastMinor] = /^(\^|>=)(\d+)\.(\d+)\.0$/.exec(part)
    if (major === Number(leastMajor)) return minor >= Number(leastMinor)
    return sign === '>=' && major > Number(leastMajor)
  })
}
