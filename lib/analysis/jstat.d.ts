// The part of jStat that we use. The package has no types of its own.

declare module 'jstat' {
  interface Distribution {
    inv(probability: number, degrees: number): number
  }
  const jStat: { studentt: Distribution; chisquare: Distribution }
  export default jStat
}
