/** A step that several tests need to have happened. The first that asks for it runs it, so each also passes alone. */
export function stage<Result>(run: () => Promise<Result>): () => Promise<Result> {
  let result: Promise<Result> | undefined;
  return () => (result ??= run());
}
