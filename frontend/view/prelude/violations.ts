import { report } from './host';

/** What libraries compile to learn whether they may, before they go on without. zod, in every SDK view, is one. */
const FEATURE_TEST = /^\s*((return\s+)?(this|true|\d+)\s*;?\s*)?$/;

/** Engines that raise a violation for it do not say which code it was. */
let hasTestedFeature = false;

export function reportViolations(): void {
  addEventListener(
    'securitypolicyviolation',
    ({ effectiveDirective, blockedURI }) => {
      if (blockedURI !== 'eval' || !hasTestedFeature) reportBlocked(effectiveDirective, blockedURI);
    },
    true,
  );
}

/**
 * WebKit raises no violation for eval or WebAssembly, and pages tend to catch the error.
 * Only for a view that has no local code: a replaced `eval` no longer sees its caller's scope.
 */
export function reportRefusedCode(): void {
  function onEvalFailure(error: unknown, parameters: unknown[]): void {
    if (!(error instanceof EvalError)) return;
    const code = parameters.at(-1) ?? '';
    if (typeof code === 'string' && FEATURE_TEST.test(code)) hasTestedFeature = true;
    else reportBlocked('script-src', 'eval');
  }
  window.eval = watchFailures(window.eval, onEvalFailure);
  for (const sample of [() => {}, async () => {}, function* () {}, async function* () {}]) {
    const value = watchFailures(sample.constructor, onEvalFailure);
    Object.defineProperty(Object.getPrototypeOf(sample), 'constructor', { value });
  }
  window.Function = Function.prototype.constructor as FunctionConstructor;

  const compilers = window.WebAssembly as unknown as Record<string, object | undefined> | undefined;
  for (const name of ['Module', 'compile', 'compileStreaming', 'instantiate', 'instantiateStreaming']) {
    if (!compilers?.[name]) continue;
    compilers[name] = watchFailures(compilers[name], (error) => {
      if (error instanceof Error && error.message.includes('unsafe-eval')) reportBlocked('script-src', 'wasm-eval');
    });
  }
}

function reportBlocked(directive: string, address: string): void {
  // The host needs only the origin, and a tile map would otherwise make hundreds of reports.
  const url = /^(blob|data)(?=:)|^[a-z][\w+.-]*:\/\/[^/?#]*/i.exec(address)?.[0] ?? address;
  report('blocked', { directive, url });
}

/** The same function or class, except that `failed` sees what it throws or rejects with. */
function watchFailures<T extends object>(original: T, failed: (error: unknown, parameters: unknown[]) => void): T {
  function watch(parameters: unknown[], run: () => object): object {
    function rethrow(error: unknown): never {
      failed(error, parameters);
      throw error;
    }
    try {
      const result = run();
      return result instanceof Promise ? result.catch(rethrow) : result;
    } catch (error) {
      return rethrow(error);
    }
  }
  return new Proxy(original, {
    apply: (target, self, parameters) =>
      watch(parameters, () => Reflect.apply(target as () => object, self, parameters)),
    construct: (target, parameters, newTarget) =>
      watch(parameters, () => Reflect.construct(target as new () => object, parameters, newTarget)),
  });
}
