// These run in the page. Asking it the same from outside, again and again, costs more than all that the page does.

/** Counts the requests that are under way, the reading of their bodies included. It must run before the page's scripts. */
export function trackRequests() {
  const requests = (window.requests = { open: 0, ended: 0 });
  const track = (holder, name) => {
    const original = holder[name];
    holder[name] = function (...values) {
      requests.open++;
      return original.apply(this, values).finally(() => (requests.open--, requests.ended++));
    };
  };
  track(window, 'fetch');
  for (const name of ['json', 'text', 'arrayBuffer']) track(Response.prototype, name);
}

/** Resolves once the page shows all that it has asked for. An answer takes a few tasks to be shown, and may lead to a request. */
export async function settle() {
  const { requests } = window;
  const busy = '[aria-busy=true], [data-loading], [role=dialog] .mantine-Loader-root';
  const deadline = Date.now() + 30_000;
  for (let quietTurns = 0; quietTurns < 3;) {
    const { ended } = requests;
    await new Promise((resolve) => setTimeout(resolve, requests.open > 0 ? 8 : 2));
    const isQuiet = requests.open === 0 && requests.ended === ended && !document.querySelector(busy);
    quietTurns = isQuiet ? quietTurns + 1 : 0;
    if (Date.now() > deadline) throw new Error(`The page stays busy, with ${requests.open} requests open`);
  }
}

export const buttonsOutOfView = () =>
  [...document.querySelectorAll('main button')]
    .filter((button) => {
      const edge = (button.closest('table')?.parentElement ?? document.documentElement).getBoundingClientRect().right;
      return button.getBoundingClientRect().right > Math.min(edge, innerWidth) + 1;
    })
    .map((button) => button.innerText);
