/** Plotly is loaded apart from the player, so that the form can paint before it. */
interface Window {
  Plotly: {
    react(element: HTMLElement, data: object[], layout: object, config: object): Promise<unknown>;
    purge(element: HTMLElement): void;
    toImage(figure: object, options: object): Promise<string>;
    downloadImage(figure: object, options: object): Promise<string>;
  };
}
