/** Which panels are open, and where each one goes. */
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Client } from "../client";
import { Account } from "./account";
import { Chat, Talk } from "./chat";
import { Dashboard } from "./dashboard";
import { Entry } from "./entry";
import { Goods } from "./goods";
import { Guide } from "./guide";
import { useShortcuts } from "./keys";
import { closeTopPanel, Panel } from "./kit";
import { Land } from "./land";
import { Making } from "./making/making";
import { Minimap } from "./minimap/minimap";
import { Names, NamesContext } from "./names";
import { Players } from "./players";
import { Prompts } from "./prompts";
import { Hint } from "./rooms/hint";
import { RoomCard } from "./rooms/room";
import { Selected } from "./selected";
import { Signs } from "./signs";
import { Speed } from "./speed";
import { Toasts } from "./toasts";
import { type Tool, Toolbar } from "./toolbar";
import "./base.css";
import "./app.css";
import "./chat.css";
import "./panels.css";

/** One of these is open at a time. */
const DOCKED = { Goods, Land, Players, Speed, Account };
type Docked = keyof typeof DOCKED | "Build";

export function App({ client }: { client: Client }) {
  const { game, view } = client;
  const [names, talk] = useMemo(() => [new Names(game), new Talk()] as const, [game]);
  const [docked, setDocked] = useState<Docked | null>(null);
  const [[hasMap, setHasMap], [hasGuide, setHasGuide]] = [useState(true), useState(false)];
  const [hasEntry, setHasEntry] = useState(true);
  const { whySignedOut, invitation } = game.session;
  useEffect(() => setHasEntry(true), [whySignedOut.value, invitation.code.value]);
  const isSpectator = game.session.status.value !== "connecting" && !game.session.player.value;

  const dock = (name: Docked, key?: string): Tool => ({
    name,
    key,
    isOn: docked === name,
    press() {
      // A phone has room for one sheet.
      if (matchMedia("(max-width: 640px)").matches) game.selected.value = null;
      setDocked(docked === name ? null : name);
    },
  });
  const tools: Tool[] = [
    dock("Build", "B"),
    dock("Goods", "G"),
    dock("Land", "L"),
    dock("Players", "P"),
    {
      name: "Chat",
      key: "Enter",
      isOn: talk.isOpen.value,
      press: () => (talk.isOpen.value ? talk.close() : talk.open()),
    },
    { name: "Map", key: "M", press: () => setHasMap(!hasMap) },
    ...(game.session.bootstrap.value?.MayControlSimulation ? [dock("Speed")] : []),
    isSpectator ? { name: "Account", key: "C", press: () => setHasEntry(!hasEntry) } : dock("Account", "C"),
    { name: "Controls", key: "Escape", press: () => setHasGuide(true) },
  ];
  useShortcuts({
    ...Object.fromEntries(tools.flatMap(({ key, press }) => (key ? [[key.toLowerCase(), press]] : []))),
    enter: () => talk.open(),
    escape() {
      const tool = game.tool.value;
      if (tool) {
        tool.cancel();
        if (game.tool.value === tool) game.tool.value = null;
      } else if (closeTopPanel()) return;
      else if (talk.isOpen.value) talk.close();
      else setHasGuide(true);
    },
  });

  const Content = docked && docked !== "Build" ? DOCKED[docked] : null;
  const undock = (name: Docked | null) => setDocked((now) => (now === name ? null : now));
  return (
    <NamesContext.Provider value={names}>
      <div class="notices stack">
        <Signs game={game} />
        <Prompts client={client} />
        <Toasts game={game} />
      </div>
      {isSpectator && hasEntry && <Entry client={client} onClose={() => setHasEntry(false)} />}
      <Toolbar tools={tools} world={view.stage.canvas} />
      {hasMap && (
        <div class="map-corner">
          <Minimap client={client} />
        </div>
      )}
      <RoomCard client={client} />
      <Hint controls={client.controls} />
      {docked && Content && (
        <Panel key={docked} title={docked} onClose={() => undock(docked)}>
          <Content client={client} talk={talk} />
        </Panel>
      )}
      <Selected client={client} />
      <Making client={client} isOpen={docked === "Build"} onClose={() => undock("Build")} />
      <Dashboard client={client} />
      <Chat client={client} talk={talk} />
      {hasGuide && <Guide game={game} onClose={() => setHasGuide(false)} />}
    </NamesContext.Provider>
  );
}
