import { useEffect, useRef } from "preact/hooks";

const waiting = new Map<HTMLImageElement, string>();
let isLoading = false;

/**
 * The server draws one thing at a time, for everybody. So a picture is asked for only once it is in sight and
 * the one before has come, and never if it has gone from the page by then.
 */
export function Picture({ url }: { url: string }) {
  const element = useRef<HTMLImageElement>(null);
  useEffect(() => {
    const image = element.current as HTMLImageElement;
    const watcher = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      watcher.disconnect();
      waiting.set(image, url);
      // Its neighbours are about to be noticed too, in any order.
      setTimeout(loadInReadingOrder);
    });
    watcher.observe(image);
    return () => {
      watcher.disconnect();
      waiting.delete(image);
    };
  }, [url]);
  return (
    <span class="picture">
      <img ref={element} alt="" />
    </span>
  );
}

async function loadInReadingOrder(): Promise<void> {
  const image = [...document.images].find((each) => waiting.has(each));
  if (isLoading || !image) return;
  isLoading = true;
  image.src = waiting.get(image) as string;
  waiting.delete(image);
  await image.decode().then(
    () => image.classList.add("drawn"),
    () => image.classList.remove("drawn"),
  );
  isLoading = false;
  void loadInReadingOrder();
}
