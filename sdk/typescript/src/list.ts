export interface Page<T> {
  data: T[];
  /** Undefined on the last page. A page of a search can be empty and still have one. */
  nextCursor: string | undefined;
}

/** A list that comes in pages. `for await` goes through every item, and fetches each page when it is needed. */
export class List<T> implements AsyncIterable<T> {
  readonly #fetchPage: (cursor?: string) => Promise<Page<T>>;

  constructor(fetchPage: (cursor?: string) => Promise<Page<T>>) {
    this.#fetchPage = fetchPage;
  }

  /** Fetches one page: the first, or the one at the list's `cursor`. */
  page(): Promise<Page<T>> {
    return this.#fetchPage();
  }

  /** Fetches every page. */
  async toArray(): Promise<T[]> {
    const items: T[] = [];
    for await (const item of this) items.push(item);
    return items;
  }

  async *[Symbol.asyncIterator](): AsyncIterator<T> {
    let cursor: string | undefined;
    do {
      const page = await this.#fetchPage(cursor);
      yield* page.data;
      cursor = page.nextCursor;
    } while (cursor);
  }
}
