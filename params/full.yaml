# All nine languages for the models that a CPU handles with ease, and French for the rest.
corpus: real
languages: [ar, en, de, id, it, pl, pt, es, fr]

experiments:
  - scenario: monolingual
    models: [majority, char_lr, labse_lr, labse_lr_unbalanced, recommended, laser_lr]
  - scenario: monolingual
    models: [fasttext_cnn_gru]
    sizes: [full]
    seeds: [2018]
    settings: {rates: [5.0e-4], epochs: 8}
  - scenario: monolingual
    models: [muse_cnn_gru]
    languages: [fr]
    sizes: [256, full]
    seeds: [2018]
  - scenario: monolingual
    models: [mbert, translation_bert]
    languages: [fr]
    sizes: [full]
    seeds: [2018]
    settings: {rates: [3.0e-5], epochs: 4}

  - scenario: multilingual
    models: [majority, labse_lr, labse_lr_upweighted, recommended, laser_lr]
  - scenario: multilingual
    models: [mbert]
    languages: [fr]
    sizes: [0, 256]
    seeds: [2018]
    pool_cap: 3000
    settings: {rates: [3.0e-5], epochs: 2, stage_one_epochs: 1}
  - scenario: transfer
    models: [labse_lr, char_lr]

  - scenario: crosslingual
    models: [majority, labse_lr]
  - scenario: crosslingual
    models: [frozen_mbert, frozen_xlmr]
    variant: 5 epochs, 1e-4
    settings: {epochs: 5, rate: 1.0e-4}
  - scenario: crosslingual
    models: [frozen_mbert, frozen_xlmr]
    variant: 10 epochs, 3e-4
    settings: {epochs: 10, rate: 3.0e-4}
  - scenario: crosslingual
    models: [frozen_mbert, frozen_xlmr]
    variant: 15 epochs, 5e-5
    settings: {epochs: 15, rate: 5.0e-5}

  - scenario: ready_made
    models: [majority, ready_made, ready_made_fast]
  - scenario: hatecheck
    models: [majority, char_lr, labse_lr, ready_made, ready_made_fast]
  - scenario: cross_source
    models: [char_lr, labse_lr]
  - scenario: evasion
    models: [char_lr, labse_lr]
    languages: [fr, pt, de]

explanations:
  - {models: [labse_lr, char_lr]}
  - {models: [mbert], languages: [fr]}
