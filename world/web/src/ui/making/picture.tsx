import { useEffect, useRef } from "preact/hooks";

let turn: Promise<unknown> = Promise.resolve();

/**
 * The server draws one thing at a time, for everybody. So a picture is asked for only once it is in sight and
 * the one before has come, and never if it has gone from the page by then.
 */
export function Picture({ url }: { url: string }) {
  const element = useRef<HTMLImageElement>(null);
  useEffect(() => {
    const image = element.current as HTMLImageElement;
    const load = () => {
      if (!image.isConnected) return;
      image.src = url;
      return image.decode().then(
        () => image.classList.add("drawn"),
        () => undefined,
      );
    };
    const watcher = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      watcher.disconnect();
      turn = turn.then(load);
    });
    watcher.observe(image);
    return () => watcher.disconnect();
  }, [url]);
  return <img ref={element} alt="" />;
}
