// The fragment of the page's address, which holds the scene.

const maxLinkLength = 4000;
/** Safari refuses to change an address more than 100 times in 30 seconds. */
const throttleMilliseconds = 350;

export function readLink(): Record<string, string> {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1, maxLinkLength)));
}

/** Writes the scene into the address: at once, and then at intervals while it keeps changing. */
export class Address {
  private wanted: string | undefined;
  private isStale = false;
  private isThrottled = false;

  show(link: Record<string, string>): void {
    const fragment = new URLSearchParams(link).toString();
    // The first scene is not written, so that the reader can still correct a damaged link.
    this.isStale ||= fragment !== (this.wanted ?? fragment);
    this.wanted = fragment;
    this.write();
  }

  /** The reader has changed the address, and no earlier scene may overwrite that. */
  dropPendingWrite(): void {
    this.isStale = false;
  }

  private write(): void {
    if (!this.isStale || this.isThrottled || location.protocol === "about:") return;
    this.isStale = false;
    this.isThrottled = true;
    setTimeout(() => {
      this.isThrottled = false;
      this.write();
    }, throttleMilliseconds);
    history.replaceState(null, "", `#${this.wanted}`);
  }
}
