import { EXAMPLES } from "../project/catalogue.ts";
import { unpackLink } from "../project/link.ts";
import { addressOf, LINK } from "../project/origin.ts";
import { changedAddresses } from "../project/storage.ts";
import { byId, element } from "./dom.ts";

interface Entry {
  group: string;
  title: string;
  address: string;
}

async function linkEntry(address: string, index: number): Promise<Entry> {
  const { scene } = await unpackLink(address.slice(LINK.length));
  return { group: "Links that you edited", title: `${index + 1}. ${scene}`, address };
}

/** Lists the examples, and the links whose files have been edited. */
export async function showMenu(current: string): Promise<void> {
  const edited = await changedAddresses().catch(() => new Set<string>());
  const links = await Promise.all(
    [...edited].filter((address) => address.startsWith(LINK)).map(linkEntry),
  );
  const entries = [
    ...EXAMPLES.map((example) => ({ ...example, address: addressOf(example) })),
    ...links,
  ];
  const anchor = ({ title, address }: Entry) =>
    element(
      "a",
      { href: `#${address}`, ariaCurrent: address === current ? "page" : null },
      title,
      edited.has(address) ? element("small", {}, " edited") : "",
    );
  const groups = [...Map.groupBy(entries, ({ group }) => group)];
  byId("menu").replaceChildren(
    ...groups.map(([group, members]) =>
      element("section", {}, element("h2", {}, group), ...members.map(anchor)),
    ),
  );
}
