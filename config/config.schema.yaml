$schema: https://json-schema.org/draft/2020-12/schema
description: The settings of a genespan run.
type: object
additionalProperties: false
required: [datasets]
properties:
  results:
    description: The output folder.
    type: string
    default: results
  seed:
    description: Fixes every random choice.
    type: integer
    minimum: 0
    maximum: 1000000000
    default: 0
  cuda:
    description: Under `--sdm conda`, train in the CUDA environment instead of the CPU one.
    type: boolean
    default: false

  preprocess: &preprocess
    type: object
    additionalProperties: false
    properties:
      top_genes:
        description: How many of the most variable genes PCA, the panel and the autoencoder use.
        type: [integer, string]
        minimum: 1
        pattern: ^all$
        default: 2000
      normalisation:
        description: How counts are treated. `auto` takes sparse, shallow counts for single cells.
        enum: [auto, bulk, single_cell]
        default: auto

  pca: &pca
    type: object
    additionalProperties: false
    properties:
      components:
        description: The most components to keep.
        type: integer
        minimum: 1
        default: 50
      scale:
        description: Give every gene unit variance, for PCA, the panel and the autoencoder.
        type: boolean
        default: false
      centre:
        description: Subtract gene means. Without that, the result is a plain SVD, not PCA.
        type: boolean
        default: true

  genes: &genes
    type: object
    additionalProperties: false
    properties:
      panel_size:
        description: The most genes in the panel.
        type: integer
        minimum: 1
        maximum: 500
        default: 50
      include:
        description: Ids or symbols that head the panel, whatever their merit.
        type: array
        items: {type: string}
        default: []
      exclude:
        description: Ids or symbols to keep out of the panel.
        type: array
        items: {type: string}
        default: []

  network: &network
    type: object
    additionalProperties: false
    properties:
      methods:
        description: Each method gets a folder of its own.
        type: array
        items: {enum: [posterior, l1, svd]}
        minItems: 1
        default: [posterior]
      noise:
        description: For `l1`, the residual standard deviation. 0 says the equations are exact.
        type: [number, string]
        minimum: 0
        pattern: ^auto$
        default: auto
      fdr:
        description: For `posterior`, the largest q-value of a called edge.
        type: number
        exclusiveMinimum: 0
        exclusiveMaximum: 1
        default: 0.1
      max_edges:
        description: The length of `ranking.tsv`.
        type: integer
        minimum: 1
        maximum: 20000000
        default: 100000

  autoencoder: &autoencoder
    type: object
    additionalProperties: false
    properties:
      latent:
        description: Bottleneck widths. Each gets a model.
        type: array
        items: {type: integer, minimum: 1, maximum: 1000}
        minItems: 1
        default: [2, 10]
      architecture:
        description: "`residual` starts at PCA; `dense` is the textbook network."
        enum: [residual, dense]
        default: residual
      hidden:
        description: For `dense`, the layers from the genes to the bottleneck. The decoder mirrors them.
        type: array
        items: {type: integer, minimum: 1}
        default: [5000, 1000]
      activation:
        description: For `dense`, the hidden layers' activation.
        enum: [relu, silu, elu, tanh, sigmoid]
        default: relu
      seeds:
        description: How often the comparison with PCA is repeated, on new splits.
        type: integer
        minimum: 1
        maximum: 100
        default: 3

  datasets:
    description: One block for each dataset, under a name that becomes its folder.
    type: object
    minProperties: 1
    additionalProperties:
      type: object
      additionalProperties: false
      required: [matrix, values]
      properties:
        matrix:
          description: A table, a workbook, .h5ad, 10x .h5, .mtx or folder, or a glob of several.
          type: string
        values:
          description: Raw `counts`, `abundance` (TPM, intensities), or `transformed` (used as given).
          enum: [counts, abundance, transformed]
        layer:
          description: Which matrix, where a file has several - an .h5ad layer or `raw`, a worksheet,
            a 10x genome, or a counting program's column, such as STAR's `reverse`.
          type: string
        samples_in_rows:
          description: The tables have a row for each sample, not for each gene. Unset, they have genes
            in rows, and one that seems not to is refused.
          type: boolean
        gene_column:
          description: The column of ids, where the file leaves doubt.
          type: string
        ignore_columns:
          description: Columns that are not samples. `*` stands for any text.
          type: array
          items: {type: string}
          default: []
        gene_names:
          description: A table of ids and symbols, or a GTF.
          type: string
        samples:
          description: The sample sheet, joined to the matrix by name.
          type: string
        design:
          type: object
          additionalProperties: false
          properties:
            series:
              description: The column that says which time course a sample is in. Empty means a
                steady state.
              type: string
            time:
              description: The column of times, as plain numbers or as dates.
              type: string
            target:
              description: The column of perturbed genes. Separate several by `,` `;` `+` or `|`.
              type: string
            perturbation:
              description: The column that says knockout, knockdown, overexpression or control.
              type: string
            batch:
              description: The column of batches, whose effects are removed.
              type: string
            protect:
              description: Columns whose effects batch removal must keep.
              type: array
              items: {type: string}
            technical:
              description: Columns whose effects may go with the batch's, such as the date of a run.
              type: array
              items: {type: string}
              default: []
            group:
              description: The column of independent units, such as donors. Tests count units, and
                splits keep them whole. Without it, series are the units.
              type: string
            covariates:
              description: Columns that tests adjust for. Their effects stay in the values.
              type: array
              items: {type: string}
              default: []
            label:
              description: A column of classes, which neighbours in each code are asked to predict.
              type: string
        contrasts:
          description: Comparisons of two conditions, each under a name that becomes its folder.
          type: object
          additionalProperties:
            type: object
            additionalProperties: false
            required: [column, test, reference]
            properties:
              column:
                description: The annotation that holds the conditions.
                type: string
              test:
                description: The level in which a positive change is higher.
                type: &level [string, boolean]
              reference:
                description: The level to compare it with.
                type: *level
              within:
                description: Annotations, each with the level that a sample must have to take part.
                type: object
                additionalProperties: {type: *level}
              between:
                description: An annotation and two levels, to ask how the change differs between them.
                type: array
                items: {type: *level}
                minItems: 3
                maxItems: 3
        rates:
          description: Measured dX/dt, shaped like the matrix.
          type: string
        stimuli:
          description: The outside stimuli B, shaped like the matrix.
          type: string
        regulators:
          description: A list of the genes that may regulate.
          type: string
        known_network:
          description: Regulator, target and an optional sign, or a matrix. Used for scoring only.
          type: string
        gene_sets:
          description: A GMT file, for enrichment.
          type: string
        new_samples:
          description: A second matrix, placed in the fitted models and never fitted on.
          type: string
        steps:
          description: The stages after preprocessing.
          type: array
          items: {enum: [pca, genes, network, autoencoder]}
          default: [pca, genes, network, autoencoder]
        preprocess: *preprocess
        pca: *pca
        genes: *genes
        network: *network
        autoencoder: *autoencoder
