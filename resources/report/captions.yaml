# One line on how to read each figure, in the order of the report.
sample_quality: A sample far beyond the rest, or with very few counts, is marked in orange. Look into it; it was not dropped.
scree: Each bar is a component. Those left of the solid line stand out from noise; the dashed lines are other rules' answers.
scores: Each mark is a sample. Samples close together have similar expression.
associations: A darker cell means that the component follows the annotation more closely. A dot marks q < 0.05.
centring: Without centring, the first vector mostly describes the mean sample, and its inflated share hides the rest.
enrichment: Gene sets whose loadings lie at one end of a component, compared with the other analysed genes.
panel_curve: How much of unseen samples each choice of genes can rebuild. Higher is better, and a flat curve means that more genes add little.
panel_heatmap: Each row is a panel gene, red above its mean and blue below. A good panel's rows differ from each other.
network: The largest hubs, each with its best-supported targets. An arrow activates and a bar represses.
hubs: The regulators with the most called targets.
precision_recall: Going down the ranking, the share of edges that are known (up) as more of the known ones are found (right).
against_pca: Both models have the same width and the same held-out samples. Bars are means and dots are seeds.
loss_curves: The final models' errors; the dot is the epoch that was kept. A residual model starts at PCA and trains on noisy input.
latent: Each mark is a sample, placed by the first units of its code.
features: The genes that move each unit most. Orange genes raise it and blue genes lower it.
